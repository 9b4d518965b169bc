//! Light in the air, drawn afresh each frame as one mesh: beams, rings and spots.

use std::f32::consts::TAU;

use bevy::asset::RenderAssetUsages;
use bevy::camera::visibility::NoFrustumCulling;
use bevy::light::NotShadowCaster;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;

use crate::view::View;
use crate::{Phase, palette};

/// Nothing is narrower than this many radians, so that far things stay in sight.
const THINNEST: f32 = 0.0016;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Glow>()
        .add_systems(Startup, spawn)
        .add_systems(
            Update,
            (
                begin.after(Phase::Follow).before(Phase::Draw),
                end.after(Phase::Draw),
            ),
        );
}

#[derive(Resource, Default)]
pub(crate) struct Glow {
    eye: Vec3,
    positions: Vec<Vec3>,
    colors: Vec<[f32; 4]>,
    indices: Vec<u32>,
}

#[derive(Component)]
struct Shown(Handle<Mesh>);

/// `color` at this brightness and opacity. Above one, it blooms.
pub(crate) fn bright(color: Color, brightness: f32, opacity: f32) -> LinearRgba {
    // Bright colours pale on the screen, so each is deepened first.
    (LinearRgba::from_vec3(color.to_linear().to_vec3().powf(1.6)) * brightness)
        .with_alpha(opacity.clamp(0.0, 1.0))
}

impl Glow {
    /// Metres from the eye.
    pub(crate) fn distance(&self, point: Vec3) -> f32 {
        point.distance(self.eye)
    }

    fn vertex(&mut self, position: Vec3, color: LinearRgba) {
        self.positions.push(position - self.eye);
        self.colors.push(color.to_f32_array());
    }

    /// Joins the last `rows` rows of `columns` vertices.
    fn join(&mut self, rows: u32, columns: u32) {
        let first = self.positions.len() as u32 - rows * columns;
        let corners = (1..rows)
            .flat_map(|row| (1..columns).map(move |column| first + row * columns + column));
        self.indices.extend(corners.flat_map(|at| {
            [
                at,
                at - 1,
                at - columns,
                at - 1,
                at - columns - 1,
                at - columns,
            ]
        }));
    }

    /// A soft line through `points`, each with its own width and colour.
    pub(crate) fn ribbon(&mut self, points: &[(Vec3, f32, LinearRgba)]) {
        for (index, &(point, width, color)) in points.iter().enumerate() {
            let along =
                points[(index + 1).min(points.len() - 1)].0 - points[index.saturating_sub(1)].0;
            let side = along.cross(point - self.eye).normalize_or_zero()
                * width.max(THINNEST * point.distance(self.eye));
            for (across, opacity) in [(-1.0, 0.0), (-0.3, 1.0), (0.3, 1.0), (1.0, 0.0)] {
                self.vertex(
                    point + side * across,
                    color.with_alpha(color.alpha * opacity),
                );
            }
        }
        self.join(points.len() as u32, 4);
    }

    pub(crate) fn beam(&mut self, from: Vec3, to: Vec3, width: f32, color: LinearRgba) {
        self.ribbon(&[(from, width, color), (to, width, color)]);
    }

    /// A line that fades toward its `tail`.
    pub(crate) fn streak(&mut self, head: Vec3, tail: Vec3, width: f32, color: LinearRgba) {
        self.ribbon(&[
            (head, width, color),
            (tail, width * 0.4, color.with_alpha(0.0)),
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
        let ((right, ahead), sides) = (
            normal.normalize_or(Vec3::Y).any_orthonormal_pair(),
            if radius > 6.0 { 64 } else { 24 },
        );
        let round =
            (0..=sides).map(|side| Vec2::from_angle(TAU * side as f32 / sides as f32) * radius);
        self.ribbon(&Vec::from_iter(
            round.map(|at| (center + right * at.x + ahead * at.y, width, color)),
        ));
    }

    /// A ball of light that fades toward its rim.
    pub(crate) fn spot(&mut self, center: Vec3, radius: f32, color: LinearRgba) {
        const SIDES: u32 = 10;
        let (right, up) = (center - self.eye)
            .normalize_or(Vec3::Z)
            .any_orthonormal_pair();
        let radius = radius.max(THINNEST * 2.0 * center.distance(self.eye));
        for (reach, opacity) in [(0.0, 1.0), (0.4, 0.55), (1.0, 0.0)] {
            for at in (0..=SIDES)
                .map(|side| Vec2::from_angle(TAU * side as f32 / SIDES as f32) * radius * reach)
            {
                self.vertex(
                    center + right * at.x + up * at.y,
                    color.with_alpha(color.alpha * opacity),
                );
            }
        }
        self.join(3, SIDES + 1);
    }

    /// A sphere, as its lines of latitude about `pole`.
    pub(crate) fn globe(
        &mut self,
        center: Vec3,
        pole: Vec3,
        radius: f32,
        width: f32,
        color: LinearRgba,
    ) {
        for (sin, cos) in (1..10).map(|line| (line as f32 * TAU / 20.0).sin_cos()) {
            self.ring(
                center + pole * cos * radius,
                pole,
                sin * radius,
                width,
                color,
            );
        }
    }

    /// The edges of a box.
    pub(crate) fn frame(
        &mut self,
        center: Vec3,
        rotation: Quat,
        half: Vec3,
        width: f32,
        color: LinearRgba,
    ) {
        for (axis, [a, b]) in (0..3).flat_map(|axis| {
            [[-1.0, -1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0]].map(|signs| (axis, signs))
        }) {
            let (along, middle) = (
                Vec3::AXES[axis],
                Vec3::AXES[(axis + 1) % 3] * a + Vec3::AXES[(axis + 2) % 3] * b,
            );
            self.beam(
                center + rotation * ((middle - along) * half),
                center + rotation * ((middle + along) * half),
                width,
                color,
            );
        }
    }
}

fn spawn(
    mut commands: Commands,
    meshes: Res<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let (mesh, material) = (
        meshes.reserve_handle(),
        materials.add(palette::veil(Color::WHITE, 1.0)),
    );
    commands.spawn((
        Shown(mesh.clone()),
        Mesh3d(mesh),
        MeshMaterial3d(material),
        NoFrustumCulling,
        NotShadowCaster,
    ));
}

fn begin(view: Res<View>, mut glow: ResMut<Glow>) {
    glow.eye = view.eye.translation;
}

fn end(
    mut glow: ResMut<Glow>,
    shown: Single<(&Shown, &mut Transform)>,
    mut meshes: ResMut<Assets<Mesh>>,
) {
    // A mesh may not be empty.
    glow.beam(Vec3::ZERO, Vec3::ZERO, 0.0, LinearRgba::NONE);
    let (
        Glow {
            eye,
            positions,
            colors,
            indices,
        },
        (Shown(handle), mut transform),
    ) = (std::mem::take(&mut *glow), shown.into_inner());
    transform.translation = eye;
    let mesh = Mesh::new(
        PrimitiveTopology::TriangleList,
        RenderAssetUsages::default(),
    )
    .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
    .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colors)
    .with_inserted_indices(Indices::U32(indices));
    _ = meshes.insert(handle, mesh);
}
