//! What an animated character needs.
