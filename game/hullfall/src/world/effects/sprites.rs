//! Immediate-mode drawing of sprites: quads whose shape is worked out by `sprite.wgsl`.
//!
//! A frame's sprites are sorted from far to near into one mesh. Its alpha is premultiplied, so light and smoke
//! share a draw call. Its vertices are relative to the camera, which keeps them precise far from the origin.

use std::f32::consts::PI;

use bevy::asset::{RenderAssetUsages, embedded_asset};
use bevy::camera::visibility::NoFrustumCulling;
use bevy::mesh::{Indices, MeshVertexBufferLayoutRef, PrimitiveTopology};
use bevy::pbr::{MaterialPipeline, MaterialPipelineKey};
use bevy::prelude::*;
use bevy::render::render_resource::{
    AsBindGroup, RenderPipelineDescriptor, SpecializedMeshPipelineError,
};
use bevy::shader::ShaderRef;

use crate::camera::View;
use crate::world::Submit;

const SHADER: &str = "embedded://hullfall/world/effects/sprite.wgsl";
/// The least angle that a sprite's half-width covers, in radians, so that far ones stay visible.
const MIN_ANGULAR_WIDTH: f32 = 0.0018;
/// The height over its floor at which a sprite has faded in, as a fraction of its radius.
const FLOOR_FADE: f32 = 0.5;
/// The corners of a quad. A streak's head is toward X.
const CORNERS: [Vec2; 4] = [
    Vec2::new(-1.0, -1.0),
    Vec2::new(1.0, -1.0),
    Vec2::new(1.0, 1.0),
    Vec2::new(-1.0, 1.0),
];

pub(super) fn plugin(app: &mut App) {
    embedded_asset!(app, "sprite.wgsl");
    app.add_plugins(MaterialPlugin::<SpriteMaterial>::default())
        .init_resource::<Sprites>()
        .add_systems(Startup, spawn)
        .add_systems(Update, upload_mesh.in_set(Submit));
}

#[derive(Asset, AsBindGroup, TypePath, Clone)]
struct SpriteMaterial {}

impl Material for SpriteMaterial {
    fn vertex_shader() -> ShaderRef {
        SHADER.into()
    }

    fn fragment_shader() -> ShaderRef {
        SHADER.into()
    }

    fn alpha_mode(&self) -> AlphaMode {
        AlphaMode::Premultiplied
    }

    fn enable_prepass() -> bool {
        false
    }

    fn enable_shadows() -> bool {
        false
    }

    fn specialize(
        _: &MaterialPipeline,
        descriptor: &mut RenderPipelineDescriptor,
        _: &MeshVertexBufferLayoutRef,
        _: MaterialPipelineKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        descriptor.primitive.cull_mode = None;
        Ok(())
    }
}

/// What a sprite shows. The numbers are those in `sprite.wgsl`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Shape {
    /// A ball of light with a white core.
    Flare = 0,
    /// A streak of light with a bright head.
    Spark = 1,
    /// A line of light that is even along its length.
    Beam = 2,
    /// A flash with ragged points.
    Star = 3,
    /// A ragged front, with streaks that trail toward its centre.
    Wave = 4,
    /// A shell of hexagons that is brightest at its rim.
    Bubble = 5,
    Smoke = 6,
    /// A flame that cools into smoke as it ages.
    Fire = 7,
    /// A scorch with cracks that glow until it has aged.
    Crater = 8,
    Shadow = 9,
}

/// A plane that particles bounce on, and that sprites fade into rather than cut through.
#[derive(Clone, Copy)]
pub(crate) struct Floor {
    pub(super) point: Vec3,
    pub(super) normal: Vec3,
}

impl Floor {
    pub(super) fn height_of(&self, point: Vec3) -> f32 {
        (point - self.point).dot(self.normal)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Sprite {
    pub(crate) shape: Shape,
    pub(crate) color: LinearRgba,
    /// A number from 0 to 1 that varies the shape.
    pub(crate) seed: f32,
    /// How far the shape has aged, from 0 to 1.
    pub(crate) age: f32,
    pub(crate) floor: Option<Floor>,
}

impl Sprite {
    pub(crate) fn new(shape: Shape, color: LinearRgba) -> Self {
        Self {
            shape,
            color,
            seed: 0.0,
            age: 0.0,
            floor: None,
        }
    }
}

#[derive(Clone, Copy)]
enum Placement {
    Billboard,
    /// The sprite is stretched from this tail to its position.
    Streak(Vec3),
    /// The sprite lies in the plane with this normal.
    Flat(Vec3),
}

struct Quad {
    sprite: Sprite,
    position: Vec3,
    /// The radius, or half the width of a streak, in metres.
    radius: f32,
    placement: Placement,
}

/// The sprites of this frame.
#[derive(Resource, Default)]
pub(crate) struct Sprites(Vec<Quad>);

impl Sprites {
    fn add(&mut self, sprite: Sprite, position: Vec3, radius: f32, placement: Placement) {
        self.0.push(Quad {
            sprite,
            position,
            radius,
            placement,
        });
    }

    /// Draws a sprite that faces the camera.
    pub(crate) fn billboard(&mut self, sprite: Sprite, center: Vec3, radius: f32) {
        self.add(sprite, center, radius, Placement::Billboard);
    }

    /// Draws a sprite that is stretched between two points. `width` is from its middle to its edge.
    pub(crate) fn streak(&mut self, sprite: Sprite, head: Vec3, tail: Vec3, width: f32) {
        self.add(sprite, head, width, Placement::Streak(tail));
    }

    /// Draws a sprite that lies in a plane.
    pub(crate) fn flat(&mut self, sprite: Sprite, center: Vec3, normal: Vec3, radius: f32) {
        self.add(sprite, center, radius, Placement::Flat(normal));
    }

    /// Marks out a sphere with `count` sparks that circle over it. It reads from inside as well as from outside.
    pub(crate) fn swarm(
        &mut self,
        center: Vec3,
        radius: f32,
        count: u32,
        color: LinearRgba,
        time: f64,
    ) {
        let golden_angle = PI * (3.0 - 5_f32.sqrt());
        let spacing = radius / (count as f32).sqrt();
        let spark = Sprite::new(Shape::Spark, color);
        for index in 0..count {
            let height = 1.0 - (2 * index + 1) as f32 / count as f32;
            let turns = crate::world::sawtooth(time, 0.1 + 0.03 * f64::from(index % 5));
            let around = Vec2::from_angle(golden_angle * index as f32 + 2.0 * PI * turns);
            let outward = (around * (1.0 - height * height).sqrt()).extend(height);
            let head = center + outward * radius;
            let tail = head - around.perp().extend(0.0) * spacing * 1.6;
            self.streak(spark, head, tail, spacing * 0.06);
        }
    }
}

impl Quad {
    fn corners(&self, camera: &Transform) -> [Vec3; 4] {
        let radius_at = |point: Vec3| {
            let distance = point.distance(camera.translation);
            self.radius.max(MIN_ANGULAR_WIDTH * distance)
        };
        let spanned = |(x_axis, y_axis): (Vec3, Vec3)| {
            let radius = radius_at(self.position);
            CORNERS.map(|corner| self.position + (x_axis * corner.x + y_axis * corner.y) * radius)
        };
        match self.placement {
            Placement::Billboard => spanned((*camera.right(), *camera.up())),
            Placement::Flat(normal) => spanned(normal.normalize_or(Vec3::Y).any_orthonormal_pair()),
            Placement::Streak(tail) => {
                let ray = (self.position - camera.translation).normalize_or(Vec3::Z);
                let side = (self.position - tail).cross(ray).normalize_or(*camera.up());
                // The ends reach past their points, so that a streak that is seen end-on is still a dot.
                let onward = ray.cross(side);
                CORNERS.map(|corner| {
                    let end = if corner.x > 0.0 { self.position } else { tail };
                    end + (onward * corner.x + side * corner.y) * radius_at(end)
                })
            }
        }
    }
}

#[derive(Component)]
struct SpriteMesh(Handle<Mesh>);

fn spawn(
    mut commands: Commands,
    meshes: Res<Assets<Mesh>>,
    mut materials: ResMut<Assets<SpriteMaterial>>,
) {
    let mesh = meshes.reserve_handle();
    commands.spawn((
        SpriteMesh(mesh.clone()),
        Mesh3d(mesh),
        MeshMaterial3d(materials.add(SpriteMaterial {})),
        NoFrustumCulling,
    ));
}

fn upload_mesh(
    view: Res<View>,
    mut sprites: ResMut<Sprites>,
    entity: Single<(&SpriteMesh, &mut Transform)>,
    mut meshes: ResMut<Assets<Mesh>>,
) {
    let camera = view.position();
    // Bevy does not allow an empty mesh.
    sprites.billboard(Sprite::new(Shape::Shadow, LinearRgba::NONE), camera, 0.0);
    // A decal is under everything else. The bits of a positive float sort as its value does.
    sprites.0.sort_by_cached_key(|quad| {
        let is_decal = matches!(quad.sprite.shape, Shape::Crater | Shape::Shadow);
        (!is_decal, !quad.position.distance_squared(camera).to_bits())
    });
    let vertex_count = sprites.0.len() * CORNERS.len();
    let mut positions = Vec::with_capacity(vertex_count);
    let mut colors = Vec::with_capacity(vertex_count);
    let mut parameters = Vec::with_capacity(vertex_count);
    let mut indices = Vec::new();
    for quad in &sprites.0 {
        let first = positions.len() as u32;
        indices.extend([first, first + 1, first + 2, first, first + 2, first + 3]);
        let sprite = &quad.sprite;
        for corner in quad.corners(&view.transform) {
            let clearance = sprite.floor.map_or(1.0, |floor| {
                floor.height_of(corner) / (quad.radius * FLOOR_FADE).max(f32::EPSILON)
            });
            positions.push(corner - camera);
            colors.push(sprite.color.to_f32_array());
            parameters.push([
                f32::from(sprite.shape as u8),
                sprite.seed,
                sprite.age,
                clearance,
            ]);
        }
    }
    let mesh = Mesh::new(
        PrimitiveTopology::TriangleList,
        RenderAssetUsages::RENDER_WORLD,
    )
    .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
    .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, CORNERS.repeat(sprites.0.len()))
    .with_inserted_attribute(Mesh::ATTRIBUTE_TANGENT, parameters)
    .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colors)
    .with_inserted_indices(Indices::U32(indices));
    sprites.0.clear();
    let (SpriteMesh(handle), mut transform) = entity.into_inner();
    transform.translation = camera;
    _ = meshes.insert(handle, mesh);
}
