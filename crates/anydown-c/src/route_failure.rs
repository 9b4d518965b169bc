//! Why there is no route.

use std::ffi::c_char;

use anydown::nav::NoRoute;

use crate::ffi::{non_null, out_param};
use crate::route::AnydownNavigation;
use crate::scene::AnydownScene;
use crate::space::AnydownVec3;
use crate::status::{AnydownStatus, ffi_call};

/// The size of an explanation's message, in bytes, including its terminating zero.
pub const ANYDOWN_EXPLANATION_SIZE: usize = 256;

/// What keeps an agent from its goal.
#[repr(i32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AnydownNoRoute {
    /// Nothing: there is a route.
    None = 0,
    /// The start is no place for the agent.
    Start = 1,
    /// The goal is no place for the agent.
    Goal = 2,
    /// No move of the agent's leads to the goal's part of the scene.
    CutOff = 3,
    /// Every way passes through a blocked area.
    Forbidden = 4,
    /// Every way takes more energy than the agent has, or a jump that it cannot make.
    BeyondAgent = 5,
}

/// Why there is no route.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct AnydownExplanation {
    /// The kind of reason.
    pub kind: AnydownNoRoute,
    /// For a bad end, the agent's nearest ground. For a goal that is cut off, the last point before the nearest break. Otherwise the start.
    pub reachable: AnydownVec3,
    /// For a bad end, that end. For a goal that is cut off, the first point beyond the nearest break. Otherwise the goal.
    pub unreachable: AnydownVec3,
    /// The reason in words, with points in a scene file's axes and in metres. It is empty if there is a route.
    pub message: [c_char; ANYDOWN_EXPLANATION_SIZE],
}

/// Says why `anydown_route_plan` finds no route. It can take far longer than that search, so use it in tools and logs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anydown_route_explain(
    navigation: Option<&AnydownNavigation>,
    scene: Option<&AnydownScene>,
    from: AnydownVec3,
    to: AnydownVec3,
    time: f64,
    explanation: *mut AnydownExplanation,
) -> AnydownStatus {
    ffi_call(|| {
        let handle = non_null("navigation", navigation)?;
        let scene = non_null("scene", scene)?;
        // SAFETY: the header requires an output to be null or writable.
        let output = unsafe { out_param("explanation", explanation) }?;
        let request = handle.request(scene, from, to, time)?;
        let explanation = output.write(AnydownExplanation {
            kind: AnydownNoRoute::None,
            reachable: from,
            unreachable: to,
            message: [0; _],
        });
        let Some(reason) = handle.navigation.explain(&scene.level, &request) else {
            return Ok(());
        };
        let to_host = |point| scene.space.vector_to_host(point);
        match reason {
            NoRoute::Start { nearest, .. } => {
                explanation.kind = AnydownNoRoute::Start;
                explanation.reachable = nearest.map_or(from, to_host);
                explanation.unreachable = from;
            }
            NoRoute::Goal { nearest, .. } => {
                explanation.kind = AnydownNoRoute::Goal;
                explanation.reachable = nearest.map_or(from, to_host);
            }
            NoRoute::Disconnected(Some(found)) => {
                explanation.kind = AnydownNoRoute::CutOff;
                explanation.reachable = to_host(found.near);
                explanation.unreachable = to_host(found.far);
            }
            NoRoute::Forbidden => explanation.kind = AnydownNoRoute::Forbidden,
            NoRoute::BeyondAgent => explanation.kind = AnydownNoRoute::BeyondAgent,
            _ => explanation.kind = AnydownNoRoute::CutOff,
        }
        let message = reason.to_string();
        let kept = message
            .bytes()
            .take(message.floor_char_boundary(ANYDOWN_EXPLANATION_SIZE - 1));
        for (letter, byte) in explanation.message.iter_mut().zip(kept) {
            *letter = byte as c_char;
        }
        Ok(())
    })
}
