//! Immediate-mode drawing of glowing lines, rings and spots.
//!
//! Every shape is a billboard that faces the camera and fades toward its edges. All of a frame's shapes go
//! into one unlit mesh. Its vertices are relative to the camera, which keeps them precise far from the origin.
//! A line's `width` is measured from its centre to its edge, in metres.

use std::f32::consts::TAU;

use bevy::camera::visibility::NoFrustumCulling;
use bevy::light::NotShadowCaster;
use bevy::prelude::*;

use super::mesh::ColoredMesh;
use crate::base::{FramePhase, palette};
use crate::camera::View;

/// The least angle that a line's width covers, in radians, so that far lines stay visible.
const MIN_ANGULAR_WIDTH: f32 = 0.0016;
/// The exponent that deepens a colour before it is brightened, since tonemapping washes bright colours out.
const DEEPENING_EXPONENT: f32 = 1.6;
/// The cross-section of a line: each vertex's offset as a fraction of the width, and its opacity.
const LINE_PROFILE: [(f32, f32); 4] = [(-1.0, 0.0), (-0.3, 1.0), (0.3, 1.0), (1.0, 0.0)];
/// The circles of a spot: each one's radius as a fraction of the spot's, and its opacity.
const SPOT_PROFILE: [(f32, f32); 3] = [(0.0, 1.0), (0.4, 0.55), (1.0, 0.0)];
/// The width of a streak's tail, as a fraction of its head's.
const STREAK_TAPER: f32 = 0.4;
const SPOT_SEGMENTS: u32 = 10;
const SMALL_RING_SEGMENTS: u32 = 24;
const LARGE_RING_SEGMENTS: u32 = 64;
/// The radius above which a ring counts as large, in metres.
const LARGE_RING_RADIUS: f32 = 6.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Glow>()
        .add_systems(Startup, spawn)
        .add_systems(
            Update,
            (
                begin_frame
                    .after(FramePhase::Follow)
                    .before(FramePhase::DrawWorld),
                upload_mesh.after(FramePhase::DrawWorld),
            ),
        );
}

/// The glowing shapes of this frame.
#[derive(Resource, Default)]
pub(crate) struct Glow {
    camera_position: Vec3,
    mesh: ColoredMesh,
}

/// The entity that shows the glow, with its mesh.
#[derive(Component)]
struct GlowMesh(Handle<Mesh>);

#[derive(Clone, Copy)]
pub(crate) struct RibbonPoint {
    position: Vec3,
    width: f32,
    color: LinearRgba,
}

impl RibbonPoint {
    pub(crate) fn new(position: Vec3, width: f32, color: LinearRgba) -> Self {
        Self {
            position,
            width,
            color,
        }
    }
}

/// Returns `color` at this brightness and opacity. It blooms if `brightness` is above 1.
pub(crate) fn hdr(color: Color, brightness: f32, opacity: f32) -> LinearRgba {
    let deepened = color.to_linear().to_vec3().powf(DEEPENING_EXPONENT);
    (LinearRgba::from_vec3(deepened) * brightness).with_alpha(opacity.clamp(0.0, 1.0))
}

/// Returns the corners of a regular polygon, with the first repeated at the end.
fn circle_points(segments: u32, radius: f32) -> impl Iterator<Item = Vec2> {
    (0..=segments).map(move |index| Vec2::from_angle(TAU * index as f32 / segments as f32) * radius)
}

impl Glow {
    pub(crate) fn camera_distance(&self, point: Vec3) -> f32 {
        point.distance(self.camera_position)
    }

    fn add_vertex(&mut self, position: Vec3, color: LinearRgba, opacity: f32) {
        let color = color.with_alpha(color.alpha * opacity);
        self.mesh.add_vertex(position - self.camera_position, color);
    }

    /// Triangulates the last `rows` rows of `columns` vertices as a grid.
    fn triangulate_grid(&mut self, rows: u32, columns: u32) {
        let first = self.mesh.vertex_count() - rows * columns;
        for row in 1..rows {
            for column in 1..columns {
                let corner = first + row * columns + column;
                let above = corner - columns;
                self.mesh.add_triangle([corner, corner - 1, above]);
                self.mesh.add_triangle([corner - 1, above - 1, above]);
            }
        }
    }

    /// Draws a line through `points`.
    pub(crate) fn ribbon(&mut self, points: &[RibbonPoint]) {
        for (index, point) in points.iter().enumerate() {
            let previous = points[index.saturating_sub(1)].position;
            let next = points[(index + 1).min(points.len() - 1)].position;
            let width = point
                .width
                .max(MIN_ANGULAR_WIDTH * self.camera_distance(point.position));
            let side = (next - previous)
                .cross(point.position - self.camera_position)
                .normalize_or_zero()
                * width;
            for (offset, opacity) in LINE_PROFILE {
                self.add_vertex(point.position + side * offset, point.color, opacity);
            }
        }
        self.triangulate_grid(points.len() as u32, LINE_PROFILE.len() as u32);
    }

    /// Draws a straight line.
    pub(crate) fn beam(&mut self, from: Vec3, to: Vec3, width: f32, color: LinearRgba) {
        self.ribbon(&[
            RibbonPoint::new(from, width, color),
            RibbonPoint::new(to, width, color),
        ]);
    }

    /// Draws a straight line that narrows and fades toward its `tail`.
    pub(crate) fn streak(&mut self, head: Vec3, tail: Vec3, width: f32, color: LinearRgba) {
        self.ribbon(&[
            RibbonPoint::new(head, width, color),
            RibbonPoint::new(tail, width * STREAK_TAPER, color.with_alpha(0.0)),
        ]);
    }

    pub(crate) fn ring(
        &mut self,
        center: Vec3,
        normal: Vec3,
        radius: f32,
        width: f32,
        color: LinearRgba,
    ) {
        let (x_axis, y_axis) = normal.normalize_or(Vec3::Y).any_orthonormal_pair();
        let segments = if radius > LARGE_RING_RADIUS {
            LARGE_RING_SEGMENTS
        } else {
            SMALL_RING_SEGMENTS
        };
        let points: Vec<_> = circle_points(segments, radius)
            .map(|point| {
                RibbonPoint::new(center + x_axis * point.x + y_axis * point.y, width, color)
            })
            .collect();
        self.ribbon(&points);
    }

    /// Draws a ball of light that fades toward its rim.
    pub(crate) fn spot(&mut self, center: Vec3, radius: f32, color: LinearRgba) {
        let view_direction = (center - self.camera_position).normalize_or(Vec3::Z);
        let (x_axis, y_axis) = view_direction.any_orthonormal_pair();
        let radius = radius.max(MIN_ANGULAR_WIDTH * 2.0 * self.camera_distance(center));
        for (scale, opacity) in SPOT_PROFILE {
            for point in circle_points(SPOT_SEGMENTS, radius) {
                let point = point * scale;
                self.add_vertex(center + x_axis * point.x + y_axis * point.y, color, opacity);
            }
        }
        self.triangulate_grid(SPOT_PROFILE.len() as u32, SPOT_SEGMENTS + 1);
    }

    /// Draws the twelve edges of a box.
    pub(crate) fn wire_box(
        &mut self,
        center: Vec3,
        rotation: Quat,
        half_extents: Vec3,
        width: f32,
        color: LinearRgba,
    ) {
        let to_world = |corner: Vec3| center + rotation * (corner * half_extents);
        for axis in 0..3 {
            let along = Vec3::AXES[axis];
            for [u, v] in [[-1.0, -1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0]] {
                let midpoint = Vec3::AXES[(axis + 1) % 3] * u + Vec3::AXES[(axis + 2) % 3] * v;
                self.beam(
                    to_world(midpoint - along),
                    to_world(midpoint + along),
                    width,
                    color,
                );
            }
        }
    }
}

fn spawn(
    mut commands: Commands,
    meshes: Res<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let mesh = meshes.reserve_handle();
    let material = materials.add(palette::unlit_translucent(Color::WHITE, 1.0));
    commands.spawn((
        GlowMesh(mesh.clone()),
        Mesh3d(mesh),
        MeshMaterial3d(material),
        NoFrustumCulling,
        NotShadowCaster,
    ));
}

fn begin_frame(view: Res<View>, mut glow: ResMut<Glow>) {
    glow.camera_position = view.position();
}

fn upload_mesh(
    mut glow: ResMut<Glow>,
    entity: Single<(&GlowMesh, &mut Transform)>,
    mut meshes: ResMut<Assets<Mesh>>,
) {
    // Bevy does not allow an empty mesh.
    glow.beam(Vec3::ZERO, Vec3::ZERO, 0.0, LinearRgba::NONE);
    let glow = std::mem::take(&mut *glow);
    let (GlowMesh(handle), mut transform) = entity.into_inner();
    transform.translation = glow.camera_position;
    _ = meshes.insert(handle, glow.mesh.build());
}
