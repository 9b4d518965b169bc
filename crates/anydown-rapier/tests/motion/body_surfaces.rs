//! Loose bodies on belts and ice, in water and under spin gravity.
