//! The flights that belong to one search: from its ends into the octree, between the two ends, and
//! through the gates of the movers that they are on.

use glam::Vec3;

use super::outlets::outlets;
use super::{Context, End, Place};
use crate::nav::air::{Air, Gate, gates};
use crate::nav::mesh::Location;
use crate::nav::path::{is_clear, lifted};
use crate::nav::survey::WORLD;
use crate::space::Aabb;

/// An end is joined to at most this many voxels or gates.
const MAX_JOINS: usize = 2;
/// At most this many are tried with a cast.
const MAX_CASTS: usize = 3;

/// An end as a flight sees it.
#[derive(Clone, Debug)]
pub(super) struct Terminal {
    /// The centre of an agent that has just left it, in the world.
    pub(super) center: Vec3,
    pub(super) room: f32,
    /// The voxels and gates that are in sight of it.
    pub(super) joins: Vec<Place>,
}

#[derive(Clone, Debug)]
pub(super) struct Airways {
    pub(super) start: Terminal,
    pub(super) goal: Terminal,
    pub(super) gates: Vec<Gate>,
    /// Whether the two ends are in sight of each other.
    pub(super) is_direct: bool,
    /// Two gates of different frames that are in sight of each other.
    pub(super) bridge: Option<[u8; 2]>,
    /// This is false if the two ends are known to be apart.
    pub(super) may_connect: bool,
}

impl Airways {
    pub(super) fn new(context: &Context<'_>, air: &Air, start: &End, goal: &End) -> Self {
        let frame_of = |end: &End| {
            end.location()
                .map_or(WORLD, |location: Location| context.mesh.frame_of(&location))
        };
        let mut airways = Self {
            start: Terminal::new(context, start),
            goal: Terminal::new(context, goal),
            gates: Vec::new(),
            is_direct: false,
            bridge: None,
            may_connect: true,
        };
        let toll = context.flight_toll(airways.start.center, airways.goal.center);
        airways.is_direct =
            toll.is_finite() && is_clear(context, airways.start.center, airways.goal.center);
        if airways.is_direct && toll == 0.0 {
            return airways;
        }
        let mut frames = vec![frame_of(start), frame_of(goal)];
        frames.dedup();
        for frame in frames.into_iter().filter(|&frame| frame != WORLD) {
            airways
                .gates
                .extend(gates(&context.probe, air, context.mesh, frame));
        }
        airways.start.join(context, air, &airways.gates);
        airways.goal.join(context, air, &airways.gates);
        airways.bridge = bridge(context, &airways.gates, frame_of(start));
        if !airways.is_direct && !airways.are_joined(context, air, start, goal) {
            for location in [start, goal].into_iter().filter_map(End::location) {
                if context.mesh.frame_of(&location) == WORLD {
                    airways
                        .gates
                        .extend(outlets(context, air, location.polygon));
                }
            }
            airways.may_connect = airways.are_joined(context, air, start, goal);
        }
        airways
    }

    /// Returns whether the ends share an island, or either is open to the rest of the level through a gate.
    fn are_joined(&self, context: &Context<'_>, air: &Air, start: &End, goal: &End) -> bool {
        let islands = context.islands();
        let of_polygon = |location: Location| islands.of_polygon(context.mesh, location.polygon);
        let touched = |end: &End, joins: &[Place]| {
            let voxels = joins.iter().filter_map(|place| match place {
                Place::Voxel(index) => Some(islands.of_air(air.part_of(*index))),
                _ => None,
            });
            Vec::from_iter(voxels.chain(end.location().map(of_polygon)))
        };
        let of_start = touched(start, &self.start.joins);
        let of_goal = touched(goal, &self.goal.joins);
        let is_open = |own: &[u32], joins: &[Place]| {
            let mut landings = self.gates.iter().filter_map(|gate| gate.landing);
            joins.iter().any(|place| matches!(place, Place::Gate(_)))
                || landings.any(|landing| own.contains(&of_polygon(landing)))
        };
        of_start.iter().any(|island| of_goal.contains(island))
            || is_open(&of_start, &self.start.joins)
            || is_open(&of_goal, &self.goal.joins)
    }

    /// Returns whether a mover that an end is on lies across a flight. The octree knows nothing of it.
    pub(super) fn is_blocked(&self, context: &Context<'_>, from: Vec3, to: Vec3) -> bool {
        let frames = self.gates.chunk_by(|a, b| a.frame == b.frame);
        frames.filter(|gates| gates[0].frame != WORLD).any(|gates| {
            let probe = context.probe.within(gates[0].frame);
            let [from, to] = [from, to].map(|point| probe.pose.to_local(point));
            let bounds = probe.survey.frame(gates[0].frame).bounds;
            bounds.is_some_and(|bounds| bounds.overlaps(&Aabb::around([from, to])))
                && probe
                    .cast(from, to - from, context.agent.settings.radius)
                    .is_some()
        })
    }
}

impl Terminal {
    fn new(context: &Context<'_>, end: &End) -> Self {
        let (center, room) = match *end {
            End::Air { point, room, .. } => (point, room),
            End::Surface(location) => {
                let axis = context
                    .probe
                    .frame_pose(context.mesh.frame_of(&location))
                    .rotation
                    * context.mesh.polygon(location.polygon).axis;
                lifted(context, context.position(end), axis)
            }
        };
        Self {
            center,
            room,
            joins: Vec::new(),
        }
    }

    fn join(&mut self, context: &Context<'_>, air: &Air, gates: &[Gate]) {
        let radius = context.agent.settings.radius;
        let sees = |point: Vec3| {
            context.flight_toll(self.center, point).is_finite()
                && context
                    .probe
                    .cast(self.center, point - self.center, radius * 0.95)
                    .is_none()
        };
        let mut joins = Vec::new();
        for (gap, index) in air
            .leaves_near(self.center, radius)
            .into_iter()
            .take(MAX_CASTS)
        {
            let center = air.voxels[index as usize].center;
            let is_in_ball = gap <= 0.0
                && gates.is_empty()
                && context.flight_toll(self.center, center).is_finite();
            if joins.len() < MAX_JOINS && (is_in_ball || sees(center)) {
                joins.push(Place::Voxel(index));
            }
        }
        let mut nearest = Vec::from_iter(
            (0..)
                .zip(gates)
                .map(|(index, gate): (u8, _)| (gate.point.distance(self.center), index)),
        );
        nearest.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        // The nearest gate of the other frame is tried too, since that frame may be outside the octree.
        let other = nearest.iter().find(|&&(_, index)| {
            gates[usize::from(index)].frame != gates[usize::from(nearest[0].1)].frame
        });
        for &(_, index) in nearest.iter().take(MAX_CASTS).chain(other) {
            if sees(gates[usize::from(index)].point) {
                joins.push(Place::Gate(index));
            }
        }
        self.joins = joins;
    }
}

/// Returns the closest pair of gates of the start's frame and of another, if they see each other.
fn bridge(context: &Context<'_>, gates: &[Gate], start_frame: u16) -> Option<[u8; 2]> {
    let of_frame = |is_start: bool| {
        (0..)
            .zip(gates)
            .filter(move |(_, gate)| (gate.frame == start_frame) == is_start)
    };
    let pairs = of_frame(true)
        .flat_map(|(a, from)| of_frame(false).map(move |(b, to)| (from.point, to.point, [a, b])));
    let (from, to, pair) = pairs.min_by(|a, b| a.0.distance(a.1).total_cmp(&b.0.distance(b.1)))?;
    context
        .probe
        .within(WORLD)
        .cast(from, to - from, context.agent.settings.radius)
        .is_none()
        .then_some(pair)
}
