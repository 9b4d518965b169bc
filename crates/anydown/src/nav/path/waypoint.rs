//! The points of a path before it becomes a route.

use glam::Vec3;

use crate::nav::links::{Link, Origin};
use crate::nav::mesh::{Location, NavMesh};
use crate::nav::probe::Probe;
use crate::nav::route::{Carrier, Manner};
use crate::nav::search::{Context, End};
use crate::nav::survey::WORLD;
use crate::nav::{Agent, Move, Step};

/// A step of a path that may yet be smoothed away.
#[derive(Clone, Copy, Debug)]
pub(in crate::nav) struct Waypoint {
    pub(super) step: Step,
    /// Its place on the mesh, unless it is in the air.
    pub(super) location: Option<Location>,
    /// The seconds that the way here from the last waypoint takes without flying, which may be infinite.
    pub(super) seconds_on_foot: f32,
    /// The centre of an agent that flies through it, and the room there, if those are known yet.
    pub(super) aloft: Option<(Vec3, f32)>,
}

pub(super) fn carrier(probe: &Probe<'_>, frame: u16) -> Option<Carrier> {
    Some(Carrier {
        solid: probe.survey.frame(frame).reference?,
        pose: probe.frame_pose(frame),
    })
}

impl Waypoint {
    /// Creates the waypoint that a straight walk comes to.
    #[inline]
    pub(in crate::nav) fn on(
        probe: &Probe<'_>,
        mesh: &NavMesh,
        location: Location,
        kind: Move,
    ) -> Self {
        let polygon = mesh.polygon(location.polygon);
        let mut step = Step {
            kind,
            position: location.point,
            normal: Some(polygon.normal),
            link: None,
            manner: Manner::Straight,
            axis: polygon.axis,
            lift: Vec3::ZERO,
            is_held: polygon.is_floor(),
            carrier: carrier(probe, mesh.frame_of(&location)),
        };
        if let Some(Carrier { pose, .. }) = step.carrier {
            step.position = pose.to_world(location.point);
            step.normal = Some(pose.rotation * polygon.normal);
            step.axis = pose.rotation * polygon.axis;
        }
        step.lift = step.axis * mesh.dimensions.radius;
        Self {
            step,
            location: Some(location),
            seconds_on_foot: f32::INFINITY,
            aloft: None,
        }
    }

    /// Creates the waypoint at the end of a link.
    pub(in crate::nav) fn after(probe: &Probe<'_>, mesh: &NavMesh, link: &Link) -> Self {
        let mut waypoint = Self::on(probe, mesh, link.to, link.kind);
        waypoint.step.manner = link
            .manner
            .rotated(probe.frame_pose(mesh.frame_of(&link.to)).rotation);
        waypoint.seconds_on_foot = link.cost;
        if let Origin::Placed(index) = link.origin {
            waypoint.step.link = Some(index);
        }
        waypoint
    }

    /// Creates the waypoint that a flight comes to, with `room` metres round it.
    pub(super) fn in_air(agent: &Agent, point: Vec3, room: f32) -> Self {
        let step = Step {
            kind: if agent.has(Move::Fly) {
                Move::Fly
            } else {
                Move::DirectionalShift
            },
            position: point,
            normal: None,
            link: None,
            manner: Manner::Steered {
                room,
                exit_speed: 0.0,
            },
            axis: Vec3::ZERO,
            lift: Vec3::ZERO,
            is_held: false,
            carrier: None,
        };
        Self {
            step,
            location: None,
            seconds_on_foot: f32::INFINITY,
            aloft: Some((point, room)),
        }
    }

    pub(super) fn at_end(context: &Context<'_>, end: &End) -> Self {
        match *end {
            End::Surface(location) => Self::on(&context.probe, context.mesh, location, Move::Walk),
            End::Air {
                point,
                room,
                landing,
            } => {
                let mut waypoint = Self::in_air(context.agent, point, room);
                // A point in a ship's cabin goes with the ship.
                let frame = landing.map_or(WORLD, |landing| context.mesh.frame_of(&landing));
                let is_aboard = |bounds: crate::space::Aabb| {
                    bounds.distance(context.probe.convert(point, WORLD, frame)) == 0.0
                };
                if context
                    .probe
                    .survey
                    .frame(frame)
                    .bounds
                    .is_some_and(is_aboard)
                {
                    waypoint.step.carrier = carrier(&context.probe, frame);
                }
                waypoint
            }
        }
    }
}
