//! The seeded property that a known value has the type which was inferred for it.

use super::generator::Generator;
use super::{MAX_STEPS, UnknownLiterals};
use iac_syntax::parse_expression;
use iac_value::{Budget, NoNames, Type, evaluate};

/// Whether `found` is `inferred`, with anything in the place of each `any`.
fn is_case_of(found: &Type, inferred: &Type) -> bool {
    match (found, inferred) {
        // A bare null has no type of its own.
        (_, Type::Any) | (Type::Any, _) => true,
        (Type::List(found), Type::List(inferred))
        | (Type::Set(found), Type::Set(inferred))
        | (Type::Map(found), Type::Map(inferred)) => is_case_of(found, inferred),
        (Type::Tuple(found), Type::Tuple(inferred)) => {
            let mut pairs = found.iter().zip(inferred.iter());
            found.len() == inferred.len()
                && pairs.all(|(found, inferred)| is_case_of(found, inferred))
        }
        (Type::Object(found), Type::Object(inferred)) => {
            let mut pairs = found.values().zip(inferred.values());
            found.keys().eq(inferred.keys())
                && pairs.all(|(found, inferred)| is_case_of(&found.ty, &inferred.ty))
        }
        _ => found == inferred,
    }
}

#[test]
fn a_known_value_has_the_inferred_type() {
    const SAMPLES: usize = 10_000;

    let mut generator = Generator::new(1, "terraform");
    let mut compared = 0;
    let mut wrong = Vec::new();

    for _ in 0..SAMPLES {
        let sample = generator.sample();
        let known = evaluate(
            &parse_expression(&sample.text).0,
            &NoNames,
            &Budget::new(MAX_STEPS),
        );
        let inferred = evaluate(
            &parse_expression(&sample.with_names).0,
            &UnknownLiterals(&sample.literals),
            &Budget::new(MAX_STEPS),
        );

        // A loose type is only an approximation, and no error rests on it.
        if let (Ok(known), Ok(inferred)) = (known, inferred)
            && !known.has_unknown()
            && !known.has_loose()
            && !inferred.has_loose()
            && inferred.ty() != Type::Any
        {
            compared += 1;
            if !is_case_of(&known.ty(), &inferred.ty()) {
                wrong.push(format!(
                    "{}: {:?}, inferred {:?}",
                    sample.text,
                    known.ty(),
                    inferred.ty()
                ));
            }
        }
    }

    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    assert!(compared > SAMPLES / 4, "only {compared} were compared");
}
