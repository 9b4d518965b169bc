//! A sphere's navigation. It takes seconds to make, so it is made in the background.

use std::sync::{Arc, OnceLock};

use anydown::Level;
use anydown::glam::Vec3;
use anydown::nav::{Agent, AgentId, Move, Navigation};
use anydown::space::Aabb;

use super::{FoeKind, Layout};
use crate::tuning;

/// Metres beyond a sphere's gates that are covered.
const BEYOND: f32 = 30.0;

/// Routes through one sphere, with its gates open.
#[derive(Debug)]
pub struct Chart {
    /// For routes and followers.
    pub navigation: Navigation,
    agents: Vec<(FoeKind, AgentId)>,
}

impl Chart {
    pub(crate) fn new(level: &Level, layout: &Layout) -> Self {
        let mut level = level.clone();
        layout
            .gates
            .iter()
            .for_each(|gate| _ = level.place_solid(gate.solid, gate.pose(1.0)));
        let reach = Vec3::splat(layout.gates[0].shut.position.length() + BEYOND);
        let mut navigation = Navigation::within(&level, Aabb::new(-reach, reach), 0.0)
            .expect("a sphere is small enough");
        let moves: [(FoeKind, &[Move]); 4] = [
            (
                FoeKind::Trooper,
                &[
                    Move::Walk,
                    Move::Step,
                    Move::SurfaceRun,
                    Move::DirectionalShift,
                ],
            ),
            (
                FoeKind::Crawler,
                &[Move::Walk, Move::Step, Move::SurfaceRun],
            ),
            (FoeKind::Drone, &[Move::Fly]),
            (FoeKind::Heavy, &[Move::Walk, Move::Step]),
        ];
        let agents = moves.map(|(kind, moves)| {
            let agent = Agent::new(moves.iter().copied()).settings(tuning::body(kind));
            (
                kind,
                navigation
                    .add_agent(&level, agent, 0.0)
                    .expect("the tuning has a meaning"),
            )
        });
        Self {
            navigation,
            agents: agents.into(),
        }
    }

    /// The agent that `kind` plans as, if it plans. A player can go wherever a trooper can.
    pub fn agent(&self, kind: FoeKind) -> Option<AgentId> {
        self.agents
            .iter()
            .find(|(known, _)| *known == kind)
            .map(|&(_, agent)| agent)
    }
}

/// A chart that is being made. It is kept for as long as anyone holds this.
#[derive(Clone, Debug)]
pub struct Charting(pub(crate) Arc<OnceLock<Chart>>);

impl Charting {
    /// The chart, if it is done.
    pub fn ready(&self) -> Option<&Chart> {
        self.0.get()
    }

    /// Waits until it is.
    pub fn wait(&self) -> &Chart {
        self.0.wait()
    }
}
