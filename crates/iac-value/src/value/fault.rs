//! An error in an expression, with all that it takes to explain one.

use super::Value;
use super::types::Type;
use iac_syntax::Span;
use smol_str::SmolStr;

/// An error in an expression.
#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    /// The innermost expression or step at fault, if the fault came from an expression.
    pub span: Option<Span>,
    pub problem: Problem,
    /// False if it rests on the type of something unknown, which may be of another version.
    pub is_certain: bool,
    /// What the value at fault was needed for.
    pub purpose: Option<Purpose>,
    /// The way into that value to the part at fault, outermost first. It stops at a sensitive one.
    pub path: Vec<Part>,
    pub occasion: Occasion,
    /// Where it really is, if `span` is only the call that renders a template.
    pub template: Option<TemplatePlace>,
}

/// What is wrong. A value in it keeps its marks, so showing that shows no secret.
#[derive(Clone, Debug, PartialEq)]
pub enum Problem {
    Conversion {
        wanted: Type,
        found: Type,
    },
    /// A string that does not spell the number or bool that is wanted.
    Spelling {
        wanted: Type,
    },
    WrongKind {
        wanted: &'static str,
        found: Type,
    },
    Null,
    NoSuchAttribute(SmolStr),
    /// An object lacks an attribute that its wanted type requires.
    MissingAttribute(SmolStr),
    NoSuchKey,
    IndexOutOfRange,
    NotWhole,
    ZeroByZero,
    /// With the first of the types, and the first that does not go with it.
    NoCommonType(Type, Type),
    DuplicateKey(Value),
    ArgumentCount,
    BadArgument(&'static str),
    /// With the path as it was given.
    MissingFile(Value),
    /// A template reads a name that it is not given. With the names that it is given.
    MissingVariable(SmolStr, Vec<SmolStr>),
    /// Only in a template. Elsewhere it takes no evaluation to find one.
    UnknownFunction(SmolStr),
    TemplateSyntax(String),
}

/// What a value was needed for.
#[derive(Clone, Debug, PartialEq)]
pub enum Purpose {
    /// To take a step into it.
    Step {
        /// The text that gave the value.
        subject: Span,
        value: Value,
        /// For an index.
        key: Option<Value>,
    },
    Argument {
        function: &'static str,
        parameter: &'static str,
    },
    /// The arguments of this function, taken together.
    Call(SmolStr),
    /// With the operator.
    Operand(&'static str),
    Condition,
    /// The two results of a conditional.
    Results,
    Interpolation,
    Key,
    Iteration,
    /// Before `...`.
    Expansion,
}

/// One step into a value.
#[derive(Clone, Debug, PartialEq)]
pub enum Part {
    Index(usize),
    Name(SmolStr),
    /// Every element of a collection of which only the type is known.
    Element,
}

/// When Terraform meets a fault. The later in this list, the less sure it is to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Occasion {
    Always,
    /// Whatever the values are, but only once it knows them, which `validate` does not.
    OnceKnown,
    /// Unless the unknown right side of `&&` or `||` decides. `validate` does not wait to see.
    UnlessDecided,
    /// For each element of a collection that is unknown, and so may have none.
    ForAnyElement,
}

/// A place in a template.
#[derive(Clone, Debug, PartialEq)]
pub struct TemplatePlace {
    /// The path as it was given. `templatestring` has none.
    pub path: Option<SmolStr>,
    pub span: Span,
}

impl Fault {
    /// A certain fault that has no place yet.
    pub fn new(problem: Problem) -> Self {
        Self {
            span: None,
            problem,
            is_certain: true,
            purpose: None,
            path: Vec::new(),
            occasion: Occasion::Always,
            template: None,
        }
    }

    /// Hides the values in it, which came out of a sensitive one.
    pub(crate) fn conceal(&mut self) {
        let hide = |value: &mut Value| *value = value.clone().sensitive_if(true);

        self.path.clear();
        if let Problem::DuplicateKey(value) | Problem::MissingFile(value) = &mut self.problem {
            hide(value);
        }
        if let Some(Purpose::Step { value, key, .. }) = &mut self.purpose {
            hide(value);
            key.iter_mut().for_each(hide);
        }
    }

    /// Whether a plan meets it wherever it evaluates the expression, whatever is unknown here.
    pub fn is_inevitable(&self) -> bool {
        // A plan converts values, not types, and an empty list converts to any kind of list.
        let fails_for_every_value = matches!(
            self.purpose,
            Some(
                Purpose::Step { .. }
                    | Purpose::Interpolation
                    | Purpose::Condition
                    | Purpose::Operand(_)
                    | Purpose::Iteration
                    | Purpose::Key
            )
        );

        self.occasion <= Occasion::OnceKnown && (self.is_certain || fails_for_every_value)
    }

    /// Whether the types are enough for it, so that no other value of them would do.
    pub fn is_of_types(&self) -> bool {
        let is_of_known_keys = match &self.purpose {
            Some(Purpose::Step { value, .. }) => matches!(value.ty(), Type::Map(_)),
            _ => false,
        };

        match self.problem {
            Problem::NoSuchAttribute(_) => !is_of_known_keys,
            Problem::Conversion { .. }
            | Problem::WrongKind { .. }
            | Problem::MissingAttribute(_)
            | Problem::NoCommonType(..)
            | Problem::ArgumentCount
            | Problem::MissingVariable(..)
            | Problem::UnknownFunction(_)
            | Problem::TemplateSyntax(_) => true,
            _ => !self.is_certain,
        }
    }
}
