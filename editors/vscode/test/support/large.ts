const range = (length: number) => Array.from({ length }, (_, index) => index);

function resource(name: string, inputs: string[]): string {
  return `resource "terraform_data" "${name}" {\n  input = [${inputs.join(", ")}]\n}\n`;
}

/** Each needs up to three of the later ones, so the first needs them all. */
function tree(prefix: string, size: number): string {
  const needs = (index: number) => [1, 2, 3].map((step) => index * 3 + step).filter((each) => each < size);
  return range(size)
    .map((index) =>
      resource(
        `${prefix}_${index}`,
        needs(index).map((each) => `terraform_data.${prefix}_${each}.id`),
      ),
    )
    .join("\n");
}

/** A root in `large/` where `terraform_data.everything` needs 499 more: 99 beside it, and 20 in each of 20 modules. */
export function largeConfiguration(): Record<string, string> {
  const services = range(20).map((index) => `service_${index}`);
  return {
    "large/everything.tf": resource("everything", [
      "terraform_data.shared_0.id",
      ...services.map((name) => `module.${name}.id`),
    ]),
    "large/shared.tf": tree("shared", 99),
    "large/services.tf": services.map((name) => `module "${name}" {\n  source = "./service"\n}\n`).join("\n"),
    "large/service/parts.tf": `${tree("part", 20)}\noutput "id" {\n  value = terraform_data.part_0.id\n}\n`,
  };
}
