//! Confirms a link by making it with the real controller, from rest at its start.
//!
//! The trial is at the time of the survey, so its verdict does not depend on who asks first.

use super::{Link, Origin};
use crate::nav::follow::can_make;
use crate::nav::mesh::NavMesh;
use crate::nav::path::{Waypoint, assemble};
use crate::nav::probe::Probe;
use crate::nav::route::Manner;
use crate::nav::{Agent, Move};

impl Link {
    /// Returns whether the link is a move that the controller may fail at, and in which time plays no part.
    pub(in crate::nav) fn needs_trial(&self, mesh: &NavMesh) -> bool {
        matches!(
            self.manner,
            Manner::Leap { .. } | Manner::Scramble | Manner::Fall
        ) && mesh.frame_of(&self.from) == mesh.frame_of(&self.to)
    }
}

/// Returns whether the agent can make `link`. The probe's time must be that of the survey.
pub(in crate::nav) fn confirm(
    probe: &Probe<'_>,
    mesh: &NavMesh,
    agent: &Agent,
    link: &Link,
) -> bool {
    // A fall from a wall starts under a power that an earlier move left on, so only its cast speaks for it.
    if !link.needs_trial(mesh) || !mesh.polygon(link.from.polygon).is_floor() {
        return true;
    }
    *link.verdict.get_or_init(|| {
        let waypoints = [
            Waypoint::on(probe, mesh, link.from, Move::Walk),
            Waypoint::after(probe, mesh, link),
        ];
        let is_placed = link.origin != Origin::Found;
        can_make(
            agent,
            &assemble(probe, &waypoints),
            probe.level,
            probe.time,
            is_placed,
        )
    })
}
