//! A sphere's navigation data. It takes far longer than a tick to build, so it is built in the background.

use std::sync::{Arc, OnceLock};

use anydown::Level;
use anydown::glam::Vec3;
use anydown::nav::{Agent, AgentId, Move, Navigation};
use anydown::space::Aabb;

use super::Layout;
use crate::heist::EnemyKind;
use crate::tuning;

/// Metres beyond a sphere's gates that its navigation data covers.
const BRIDGE_COVERAGE: f32 = 30.0;

/// Each kind of enemy that finds paths, with the moves that it can make.
const AGENT_MOVES: [(EnemyKind, &[Move]); 4] = [
    (
        EnemyKind::Trooper,
        &[
            Move::Walk,
            Move::Step,
            Move::SurfaceRun,
            Move::DirectionalShift,
        ],
    ),
    (
        EnemyKind::Crawler,
        &[Move::Walk, Move::Step, Move::SurfaceRun],
    ),
    (EnemyKind::Drone, &[Move::Fly]),
    (EnemyKind::Heavy, &[Move::Walk, Move::Step]),
];

/// The navigation data of one sphere, built with its gates open.
#[derive(Debug)]
pub struct NavData {
    /// The toolkit's data, for path queries and followers.
    pub navigation: Navigation,
    agents: Vec<(EnemyKind, AgentId)>,
}

impl NavData {
    pub(crate) fn new(level: &Level, layout: &Layout) -> Self {
        let mut level = level.clone();
        for gate in [layout.entry, layout.exit] {
            _ = level.place_solid(gate.solid, gate.pose(1.0));
        }
        let half_extents =
            Vec3::splat(layout.entry.closed_pose.position.length() + BRIDGE_COVERAGE);
        let bounds = Aabb::new(-half_extents, half_extents);
        let mut navigation =
            Navigation::within(&level, bounds, 0.0).expect("a sphere is small enough");
        let mut agents = Vec::new();
        for (kind, moves) in AGENT_MOVES {
            let agent = Agent::new(moves.iter().copied()).settings(tuning::enemy_settings(kind));
            let id = navigation
                .add_agent(&level, agent, 0.0)
                .expect("the tuning is valid");
            agents.push((kind, id));
        }
        Self { navigation, agents }
    }

    /// Returns the agent as which `kind` finds paths, if it does. A player can go wherever a trooper can.
    pub fn agent(&self, kind: EnemyKind) -> Option<AgentId> {
        let (_, agent) = self.agents.iter().find(|(known, _)| *known == kind)?;
        Some(*agent)
    }
}

/// A handle to navigation data that may still be being built. The data is kept while any handle exists.
#[derive(Clone, Debug)]
pub struct PendingNavData(pub(crate) Arc<OnceLock<NavData>>);

impl PendingNavData {
    /// Returns the data if it has been built.
    pub fn ready(&self) -> Option<&NavData> {
        self.0.get()
    }

    /// Blocks until the data has been built, and returns it.
    pub fn wait(&self) -> &NavData {
        self.0.wait()
    }
}
