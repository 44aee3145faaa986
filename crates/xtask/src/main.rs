mod process;
mod schemas;
fn main() -> anyhow::Result<()> {
    schemas::regenerate("terraform")
}
