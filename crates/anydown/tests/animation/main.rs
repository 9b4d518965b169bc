//! Skeletons, ragdolls before any physics engine moves them, the animator, and foot IK.

mod animator;
mod foot_ik;
mod ragdoll;
mod rigs;
mod skeleton;
#[path = "../support/mod.rs"]
mod support;
mod walk;
