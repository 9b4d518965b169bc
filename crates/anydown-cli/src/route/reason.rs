//! Reports why a route does not reach its goal.

use anydown::Level;
use anydown::glam::Vec3;
use anydown::nav::{BadEnd, BreakKind, Navigation, NoRoute, Request};
use serde::Serialize;

/// Why there is no route, as `--json` prints it.
#[derive(Default, Serialize)]
pub(super) struct Reason {
    kind: &'static str,
    pub(super) message: String,
    /// What is wrong with a bad end, or what lies in a break.
    cause: Option<&'static str>,
    /// The agent's nearest ground to a bad end.
    nearest: Option<Vec3>,
    /// The last point before a break that the agent can reach.
    near: Option<Vec3>,
    /// The first point beyond a break.
    far: Option<Vec3>,
    /// The height of a rise or a drop, or the width of a gap.
    metres: Option<f32>,
}

/// Returns whether an end of `request` is no place for its agent. This is quick, unlike a search for a break.
pub(super) fn has_bad_end(navigation: &Navigation, level: &Level, request: &Request) -> bool {
    [request.from, request.to].into_iter().any(|end| {
        let staying = Request::new(request.agent, end, end);
        matches!(
            navigation.explain(level, &staying),
            Some(NoRoute::Start { .. } | NoRoute::Goal { .. })
        )
    })
}

impl From<NoRoute> for Reason {
    fn from(no_route: NoRoute) -> Self {
        let mut reason = Self {
            kind: match no_route {
                NoRoute::Start { .. } => "bad_start",
                NoRoute::Goal { .. } => "bad_goal",
                NoRoute::Disconnected(_) => "cut_off",
                NoRoute::Forbidden => "forbidden",
                NoRoute::BeyondAgent => "beyond_agent",
                _ => "other",
            },
            message: no_route.to_string(),
            ..Self::default()
        };
        match no_route {
            NoRoute::Start { cause, nearest } | NoRoute::Goal { cause, nearest } => {
                reason.cause = Some(bad_end_name(cause));
                reason.nearest = nearest;
            }
            NoRoute::Disconnected(Some(found)) => {
                reason.cause = Some(break_name(found.kind));
                reason.near = Some(found.near);
                reason.far = Some(found.far);
                if let BreakKind::Rise(metres) | BreakKind::Drop(metres) | BreakKind::Gap(metres) =
                    found.kind
                {
                    reason.metres = Some(metres);
                }
            }
            _ => {}
        }
        reason
    }
}

fn bad_end_name(cause: BadEnd) -> &'static str {
    match cause {
        BadEnd::OutOfBounds => "out_of_bounds",
        BadEnd::Buried => "buried",
        BadEnd::Unwalkable => "unwalkable",
        BadEnd::NoGround => "no_ground",
        _ => "other",
    }
}

fn break_name(kind: BreakKind) -> &'static str {
    match kind {
        BreakKind::Narrow => "narrow",
        BreakKind::Low => "low",
        BreakKind::Rise(_) => "rise",
        BreakKind::Drop(_) => "drop",
        BreakKind::Gap(_) => "gap",
        BreakKind::Obstacle => "obstacle",
        BreakKind::Wall => "wall",
        _ => "other",
    }
}
