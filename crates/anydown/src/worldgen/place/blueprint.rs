//! Designs a place in its own frame, and later adds it to a scene with its gravity and markers.

use glam::Vec3;

use super::floor_plan::{Cell, FloorPlan};
use super::kind::{HEART, PlaceKind};
use super::parts::add_parts;
use super::rooms::{HALF_THICKNESS, RoomMesher};
use super::sockets::choose_sockets;
use super::{Place, Socket};
use crate::field::{Area, Bounds, Source};
use crate::shape::Shape;
use crate::space::{Aabb, Pose};
use crate::worldgen::noise::Noise;
use crate::worldgen::prefab::Prefab;
use crate::worldgen::rng::Rng;
use crate::worldgen::scene_builder::{Fade, SceneBuilder};
use crate::worldgen::theme::Colors;

/// How far beyond its rooms a floating place's own gravity applies, in metres.
pub(super) const GRAVITY_MARGIN: f32 = 3.0;
/// The distance over which that gravity fades out, in metres.
pub(super) const GRAVITY_FADE: f32 = 2.0;

/// A place in its own frame, before a site is found for it.
pub(super) struct Blueprint<'a> {
    pub(super) kind: &'a PlaceKind,
    pub(super) is_aloft: bool,
    pub(super) prefab: Prefab,
    room_bounds: Aabb,
    heart_bounds: Option<Aabb>,
    openings: Vec<Pose>,
    sockets: Vec<Socket>,
}

impl<'a> Blueprint<'a> {
    pub(super) fn new(kind: &'a PlaceKind, colors: &Colors, is_aloft: bool, mut rng: Rng) -> Self {
        let plan = FloorPlan::generate(kind, &mut rng);
        let mut rooms = RoomMesher::build(kind, &plan, colors, !is_aloft, &mut rng);
        let parts = add_parts(&mut rooms, colors, &Noise::new(&rng));
        let sockets = choose_sockets(&rooms, &parts, &mut rng);
        let openings = plan
            .entrances
            .iter()
            .map(|&entrance| rooms.entrance_pose(entrance));
        let all_cells = plan.rooms.keys().copied();
        let heart_cells = all_cells.clone().filter(|cell| plan.rooms[cell] == HEART);
        Self {
            kind,
            is_aloft,
            room_bounds: bounds_of(&rooms, all_cells).unwrap_or(Aabb::EMPTY),
            heart_bounds: bounds_of(&rooms, heart_cells),
            openings: openings.collect(),
            sockets,
            prefab: rooms.prefab.build_panelled(&kind.name),
        }
    }

    /// Adds the place to the scene at `pose`.
    pub(super) fn instantiate(
        self,
        pose: Pose,
        is_key: bool,
        builder: &mut SceneBuilder<'_>,
    ) -> Place {
        let solid = builder.instantiate(&self.prefab, pose);
        if self.is_aloft {
            self.add_gravity(pose, builder);
        }
        if self.kind.ward
            && let Some(heart) = self.heart_bounds
        {
            add_ward(heart, pose, builder);
        }
        let mut place = Place {
            kind: self.kind.name.clone(),
            pose,
            rooms: self.room_bounds,
            is_aloft: self.is_aloft,
            is_key,
            solid,
            openings: self.openings,
            sockets: self.sockets,
        };
        for opening in &mut place.openings {
            *opening = pose.then(opening);
        }
        for socket in &mut place.sockets {
            socket.pose = pose.then(&socket.pose);
        }
        add_markers(&place, builder);
        place
    }

    /// Gives a floating place gravity toward its own floor, or cancels gravity if it is weightless.
    fn add_gravity(&self, pose: Pose, builder: &mut SceneBuilder<'_>) {
        let name = &self.kind.name;
        let bounds = |volume: Aabb| {
            Bounds::new(
                Shape::cuboid(volume.size()),
                Pose::at(volume.center()),
                GRAVITY_FADE,
            )
        };
        let source = if self.kind.weightless {
            let volume = self.room_bounds.grown(GRAVITY_MARGIN);
            let source = Source::new(builder.unique_name(name), Shape::Plane).strength(0.0);
            Source {
                always_present: true,
                ..source.placed(pose).bounds(bounds(volume))
            }
        } else {
            let mut volume = self.room_bounds.grown(GRAVITY_MARGIN + GRAVITY_FADE);
            volume.min.y = -GRAVITY_FADE;
            let fade = Fade {
                start: volume.max.y,
                end: volume.max.y + 1.0,
            };
            let source = builder.new_source(name, Shape::Plane, fade);
            source
                .placed(pose)
                .direction(Vec3::NEG_Y)
                .bounds(bounds(volume))
        };
        builder.add_local_gravity(source);
    }
}

/// Returns the bounding box of the rooms in `cells`, or `None` if there are none.
fn bounds_of(rooms: &RoomMesher<'_>, cells: impl Iterator<Item = Cell>) -> Option<Aabb> {
    let room_size = rooms.kind.room_size;
    let half_floor = (room_size * 0.5).with_y(0.0);
    let corners = cells.flat_map(|cell| {
        let center = rooms.floor_center(cell) - Vec3::Y * HALF_THICKNESS;
        [center - half_floor, center + room_size - half_floor]
    });
    Some(Aabb::around(corners)).filter(Aabb::is_finite)
}

/// Adds an area that refuses gravity powers, just inside the walls of the `heart`.
fn add_ward(heart: Aabb, pose: Pose, builder: &mut SceneBuilder<'_>) {
    let shape = Shape::cuboid(heart.size() - HALF_THICKNESS * 3.0);
    let area = Area::new(builder.unique_name("ward"), shape, None::<String>);
    builder.scene.areas.push(Area {
        refuses_powers: true,
        ..area.placed(pose.then(&Pose::at(heart.center())))
    });
}

fn add_markers(place: &Place, builder: &mut SceneBuilder<'_>) {
    builder.add_marker("place", &place.kind, place.pose);
    for socket in &place.sockets {
        builder.add_marker(&socket.tag, &socket.text, socket.pose);
    }
    let objective = place
        .sockets
        .iter()
        .find(|socket| socket.tag == "objective");
    if place.is_key
        && let Some(socket) = objective
    {
        builder.add_marker("key", &socket.text, socket.pose);
    }
}
