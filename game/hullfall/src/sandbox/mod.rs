//! The sandbox's tools for level designers: the gravity inspector, and a bot that tests the navigation.

pub(crate) mod inspector;
pub(crate) mod nav_bot;
