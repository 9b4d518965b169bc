//! The meshes and materials of an avatar. Sizes and positions are in metres.

use std::f32::consts::{FRAC_PI_2, PI};

use anydown::motion::ControllerKind;
use anydown::{Shape, Solid};
use anydown_rapier::Part;
use bevy::light::NotShadowCaster;
use bevy::prelude::*;
use bevy_anydown::ToBevy;

/// The height that humanoid models are built for, in metres.
pub(crate) const MODEL_HEIGHT: f32 = 1.8;
/// The height of the skateboard's deck over the ground, in metres.
pub(super) const BOARD_HEIGHT: f32 = 0.14;
/// The fraction of its own colour that a suit emits, which keeps it visible on a planet's dark side.
const SELF_ILLUMINATION: f32 = 0.16;

/// The entities and the material of one avatar that change during play.
pub(super) struct Model {
    pub(super) root: Entity,
    /// The parts of the body, in the order of `Part::ALL`.
    pub(super) parts: Vec<Entity>,
    /// The skateboard and the hover rings, each with the controller that shows it.
    pub(super) vehicles: [(ControllerKind, Entity); 2],
    /// The arrow over the head, which points along −Y.
    pub(super) arrow: Entity,
    /// The tether's rope, which is a rod a metre long along Y.
    pub(super) tether: Entity,
    pub(super) lamp_material: Handle<StandardMaterial>,
}

/// The material of a piece.
#[derive(Clone, Copy)]
enum Finish {
    Suit,
    Trim,
    Rubber,
    Visor,
    Lamp,
}

struct Piece {
    mesh: Mesh,
    finish: Finish,
}

fn piece(mesh: impl Into<Mesh>, position: [f32; 3], finish: Finish) -> Piece {
    let mesh = mesh.into().translated_by(position.into());
    Piece { mesh, finish }
}

fn rounded_box(size: [f32; 3], rounding: f32) -> Mesh {
    Solid::new(Shape::Box {
        size: size.into(),
        rounding,
    })
    .surface()[0]
        .to_bevy()
}

fn ellipsoid(radii: [f32; 3]) -> Mesh {
    Sphere::new(1.0).mesh().uv(24, 14).scaled_by(radii.into())
}

fn torus(radius: f32, thickness: f32) -> Mesh {
    Torus {
        major_radius: radius,
        minor_radius: thickness,
    }
    .mesh()
    .minor_resolution(8)
    .major_resolution(24)
    .build()
}

/// Returns the pieces of one part of the body, in that part's frame.
fn body_part(part: Part) -> Vec<Piece> {
    use Finish::{Lamp, Rubber, Suit, Trim, Visor};
    let capsule = part.capsule(MODEL_HEIGHT);
    let body = Capsule3d::new(capsule.radius * 1.12, capsule.a.distance(capsule.b))
        .mesh()
        .longitudes(20)
        .latitudes(10);
    let mut pieces = vec![piece(body, capsule.a.midpoint(capsule.b).to_array(), Suit)];
    pieces.extend(match part {
        Part::Pelvis => vec![piece(torus(0.175, 0.04), [0.0, 0.08, 0.0], Rubber)],
        Part::Chest => vec![
            piece(
                rounded_box([0.36, 0.42, 0.2], 0.07),
                [0.0, 0.19, 0.24],
                Trim,
            ),
            piece(ellipsoid([0.085, 0.085, 0.03]), [0.0, 0.22, 0.335], Lamp),
            piece(
                rounded_box([0.17, 0.11, 0.06], 0.025),
                [0.0, 0.2, -0.195],
                Trim,
            ),
            piece(torus(0.13, 0.045), [0.0, 0.41, 0.0], Trim),
        ],
        Part::Head => vec![
            piece(ellipsoid([0.185, 0.145, 0.15]), [0.0, 0.23, -0.11], Visor),
            piece(ellipsoid([0.04, 0.075, 0.075]), [-0.225, 0.22, 0.0], Trim),
            piece(ellipsoid([0.04, 0.075, 0.075]), [0.225, 0.22, 0.0], Trim),
            piece(Capsule3d::new(0.01, 0.26), [0.24, 0.4, 0.02], Rubber),
            piece(ellipsoid([0.03; 3]), [0.24, 0.54, 0.02], Lamp),
        ],
        Part::LeftArm | Part::RightArm => {
            vec![piece(ellipsoid([0.095; 3]), [0.0, -0.01, 0.0], Trim)]
        }
        Part::LeftForearm | Part::RightForearm => {
            vec![piece(
                ellipsoid([0.092, 0.1, 0.092]),
                [0.0, -0.27, 0.0],
                Rubber,
            )]
        }
        Part::LeftShin | Part::RightShin => {
            vec![piece(
                rounded_box([0.205, 0.19, 0.31], 0.08),
                [0.0, -0.335, -0.04],
                Trim,
            )]
        }
        _ => Vec::new(),
    });
    pieces
}

fn skateboard() -> Vec<Piece> {
    let wheel =
        || Mesh::from(Cylinder::new(0.05, 0.06)).rotated_by(Quat::from_rotation_z(FRAC_PI_2));
    let tail = |side: f32| {
        rounded_box([0.3, 0.035, 0.24], 0.017).rotated_by(Quat::from_rotation_x(-0.3 * side))
    };
    let mut pieces = vec![piece(
        rounded_box([0.32, 0.04, 0.9], 0.02),
        [0.0, BOARD_HEIGHT - 0.02, 0.0],
        Finish::Rubber,
    )];
    for side in [-1.0, 1.0] {
        pieces.push(piece(
            tail(side),
            [0.0, BOARD_HEIGHT + 0.012, 0.54 * side],
            Finish::Trim,
        ));
        pieces.extend([-0.15, 0.15].map(|x| piece(wheel(), [x, 0.05, 0.33 * side], Finish::Lamp)));
    }
    pieces
}

fn hover_rings() -> Vec<Piece> {
    vec![
        piece(torus(0.34, 0.022), [0.0, 0.14, 0.0], Finish::Lamp),
        piece(torus(0.2, 0.014), [0.0, 0.05, 0.0], Finish::Lamp),
    ]
}

fn arrow() -> Vec<Piece> {
    let tip = Mesh::from(Cone::new(0.15, 0.26)).rotated_by(Quat::from_rotation_x(PI));
    vec![
        piece(tip, [0.0, -0.12, 0.0], Finish::Lamp),
        piece(Cylinder::new(0.05, 0.26), [0.0, 0.12, 0.0], Finish::Lamp),
    ]
}

fn tether() -> Vec<Piece> {
    vec![piece(Cylinder::new(0.025, 1.0), [0.0; 3], Finish::Lamp)]
}

/// Returns the material for each [`Finish`], in order. The lamps' is replaced once their colour is known.
fn finish_materials(trim_color: Color) -> [StandardMaterial; 5] {
    let material = |base_color: Color, perceptual_roughness: f32| StandardMaterial {
        base_color,
        perceptual_roughness,
        emissive: LinearRgba::from(base_color) * SELF_ILLUMINATION,
        ..default()
    };
    [
        material(Color::srgb(0.96, 0.95, 0.93), 0.6),
        material(trim_color, 0.5),
        material(Color::srgb(0.17, 0.18, 0.32), 0.7),
        material(Color::srgb(0.06, 0.1, 0.26), 0.15),
        StandardMaterial::default(),
    ]
}

impl Model {
    pub(super) fn spawn(
        trim_color: Color,
        commands: &mut Commands,
        meshes: &mut Assets<Mesh>,
        materials: &mut Assets<StandardMaterial>,
    ) -> Self {
        let finishes = finish_materials(trim_color).map(|material| materials.add(material));
        let root = commands
            .spawn((Transform::default(), Visibility::default()))
            .id();
        let mut spawn_group = |pieces: Vec<Piece>, parent: Option<Entity>| {
            let group = commands
                .spawn((Transform::default(), Visibility::default()))
                .id();
            if let Some(parent) = parent {
                commands.entity(group).insert(ChildOf(parent));
            }
            for Piece { mesh, finish } in pieces {
                // An avatar's only shadow is the blob straight below it, which shows where the player will land.
                commands.spawn((
                    Mesh3d(meshes.add(mesh)),
                    MeshMaterial3d(finishes[finish as usize].clone()),
                    NotShadowCaster,
                    ChildOf(group),
                ));
            }
            group
        };
        Self {
            root,
            parts: Part::ALL
                .iter()
                .map(|&part| spawn_group(body_part(part), Some(root)))
                .collect(),
            vehicles: [
                (
                    ControllerKind::Skater,
                    spawn_group(skateboard(), Some(root)),
                ),
                (
                    ControllerKind::Hover,
                    spawn_group(hover_rings(), Some(root)),
                ),
            ],
            arrow: spawn_group(arrow(), None),
            tether: spawn_group(tether(), None),
            lamp_material: finishes[Finish::Lamp as usize].clone(),
        }
    }

    pub(super) fn despawn(self, commands: &mut Commands) {
        for entity in [self.root, self.arrow, self.tether] {
            commands.entity(entity).despawn();
        }
    }
}
