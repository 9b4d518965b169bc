//! The links that a designer has placed in the scene.

use super::arcs::LEAP_COST;
use super::{Link, Origin};
use crate::nav::mesh::NavMesh;
use crate::nav::probe::Probe;
use crate::nav::route::Manner;
use crate::nav::{Agent, Move};
use crate::scene::NavLinkKind;

/// An end of a link is joined to a polygon within this many of the agent's radii.
pub(crate) const PLACED_LINK_REACH_RADII: f32 = 4.0;

pub(in crate::nav) fn placed_links(probe: &Probe<'_>, mesh: &NavMesh, agent: &Agent) -> Vec<Link> {
    let settings = &agent.settings;
    let mut links = Vec::new();
    for (index, placed) in (0..).zip(&probe.level.scene.nav_links) {
        let locate = |point| {
            Some(
                mesh.grounded(
                    probe,
                    mesh.nearest_anywhere(
                        probe,
                        point,
                        settings.radius * PLACED_LINK_REACH_RADII,
                        |_, _| true,
                    )?
                    .0,
                ),
            )
        };
        let ends = placed.ends(probe.time);
        let [Some(start), Some(end)] = ends.map(locate) else {
            continue;
        };
        let length = ends[0].distance(ends[1]);
        for (from, to) in [(start, end), (end, start)]
            .into_iter()
            .take(1 + usize::from(placed.both_ways))
        {
            let way =
                to.point - probe.convert(from.point, mesh.frame_of(&from), mesh.frame_of(&to));
            let axis = mesh.polygon(to.polygon).axis;
            let across = way.reject_from_normalized(axis);
            let walk_seconds = length / settings.walk_speed;
            let leap = Manner::Leap {
                run: (across / settings.walk_speed).clamp_length_max(1.0),
            };
            let (kind, manner, seconds) = match placed.kind {
                NavLinkKind::Walk => (Move::Walk, Manner::Straight, walk_seconds),
                NavLinkKind::Jump => (Move::Jump, leap, walk_seconds + LEAP_COST),
                NavLinkKind::Climb if way.dot(axis) > 0.0 || agent.has(Move::Climb) => (
                    Move::Climb,
                    Manner::Scramble,
                    length / settings.climb_speed + LEAP_COST,
                ),
                // One that cannot climb gets down a ladder by stepping off its top.
                NavLinkKind::Drop | NavLinkKind::Climb => (
                    Move::Drop,
                    Manner::Leap {
                        run: across.normalize_or_zero() * 0.5,
                    },
                    walk_seconds + LEAP_COST,
                ),
                NavLinkKind::Custom => (Move::Custom, Manner::Custom, walk_seconds),
            };
            if kind == Move::Custom || agent.has(kind) {
                let link = Link::new(from, to, kind, manner, placed.cost.unwrap_or(seconds));
                links.push(Link {
                    origin: Origin::Placed(index),
                    ..link
                });
            }
        }
    }
    links
}
