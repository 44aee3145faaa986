//! Why a change cannot be made.

/// Why a change could not be built, or did not pass its check.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum EditError {
    #[error("this cannot be done in a JSON file")]
    Json,
    #[error("this can be done only in a JSON file")]
    NotJson,
    #[error("the file is not UTF-8, so writing it back would damage it")]
    NotUtf8,
    #[error("the new text is not valid on its own")]
    InvalidText,
    #[error("the code to change is not of the kind that the change expects")]
    WrongNode,
    #[error("the block, object or list is never closed")]
    Unclosed,
    #[error("a comment would be lost")]
    LosesComment,
    #[error("a heredoc cannot be moved there")]
    Heredoc,
    #[error("the argument shares its line with the block around it")]
    SharedLine,
    #[error("two parts of the change touch the same text")]
    Overlap,
    #[error("another change touches the same place")]
    Conflict,
    #[error("the result would have a new syntax error: {0}")]
    NewSyntaxError(String),
    #[error("the result would be read differently than intended")]
    Misread,
    #[error("the file has too many conflicting or failing changes to check them all")]
    TooMany,
}
