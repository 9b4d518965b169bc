//! Situations in ordinary levels that a controller can easily get wrong.
