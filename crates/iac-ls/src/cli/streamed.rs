//! JSON lists that are too long to hold in memory.

use serde::{Serialize, Serializer};

/// A list that is written item by item, as the function's iterator gives them.
pub(super) struct Streamed<F>(pub(super) F);

impl<F, Items> Serialize for Streamed<F>
where
    F: Fn() -> Items,
    Items: Iterator<Item: Serialize>,
{
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq((self.0)())
    }
}
