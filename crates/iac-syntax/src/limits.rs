//! The bounds that keep recursion over a tree from overflowing the stack.

/// How deep blocks, and expressions within them, may nest before the rest is reported as not
/// analysed.
pub const MAX_NESTING: u32 = 256;

/// The stack that a thread needs to parse and walk a tree of [`MAX_NESTING`] levels.
pub const STACK_SIZE: usize = 16 << 20;
