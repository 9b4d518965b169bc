//! What the figure is made of.

use std::f32::consts::FRAC_PI_2;

use anydown::motion::ControllerKind;
use anydown::{Shape, Solid};
use anydown_rapier::Part;
use bevy::light::NotShadowCaster;
use bevy::prelude::*;
use bevy_anydown::ToBevy;

/// Metres of height that the model is built for.
pub(crate) const HEIGHT: f32 = 1.8;
/// Metres from the ground to the top of the skateboard.
pub(super) const BOARD_HEIGHT: f32 = 0.14;

/// The entities and the material of one figure that change as it plays.
pub(super) struct Model {
    pub(super) root: Entity,
    /// In the order of `Part::ALL`.
    pub(super) limbs: Vec<Entity>,
    /// Each is shown only with its controller.
    pub(super) props: [(ControllerKind, Entity); 2],
    /// Over the head, pointing along −Y.
    pub(super) arrow: Entity,
    /// A rod along Y, a metre long.
    pub(super) tether: Entity,
    pub(super) lamps: Handle<StandardMaterial>,
}

#[derive(Clone, Copy)]
enum Cloth {
    Suit,
    Trim,
    Rubber,
    Visor,
    Lamp,
}

type Piece = (Mesh, Cloth);

fn at(mesh: impl Into<Mesh>, position: [f32; 3], cloth: Cloth) -> Piece {
    (mesh.into().translated_by(position.into()), cloth)
}

fn rounded(size: [f32; 3], rounding: f32) -> Mesh {
    Solid::new(Shape::Box {
        size: size.into(),
        rounding,
    })
    .surface()[0]
        .to_bevy()
}

fn ball(radii: [f32; 3]) -> Mesh {
    Sphere::new(1.0).mesh().uv(24, 14).scaled_by(radii.into())
}

fn band(radius: f32, thickness: f32) -> Mesh {
    Torus {
        major_radius: radius,
        minor_radius: thickness,
    }
    .mesh()
    .minor_resolution(8)
    .major_resolution(24)
    .build()
}

fn pieces(part: Part) -> Vec<Piece> {
    use Cloth::{Lamp, Rubber, Suit, Trim, Visor};
    let shape = part.capsule(HEIGHT);
    let flesh = Capsule3d::new(shape.radius * 1.12, shape.a.distance(shape.b))
        .mesh()
        .longitudes(20)
        .latitudes(10);
    let mut pieces = vec![at(flesh, shape.a.midpoint(shape.b).to_array(), Suit)];
    pieces.extend(match part {
        Part::Pelvis => vec![at(band(0.175, 0.04), [0.0, 0.08, 0.0], Rubber)],
        Part::Chest => vec![
            at(rounded([0.36, 0.42, 0.2], 0.07), [0.0, 0.19, 0.24], Trim),
            at(ball([0.085, 0.085, 0.03]), [0.0, 0.22, 0.335], Lamp),
            at(rounded([0.17, 0.11, 0.06], 0.025), [0.0, 0.2, -0.195], Trim),
            at(band(0.13, 0.045), [0.0, 0.41, 0.0], Trim),
        ],
        Part::Head => vec![
            at(ball([0.185, 0.145, 0.15]), [0.0, 0.23, -0.11], Visor),
            at(ball([0.04, 0.075, 0.075]), [-0.225, 0.22, 0.0], Trim),
            at(ball([0.04, 0.075, 0.075]), [0.225, 0.22, 0.0], Trim),
            at(Capsule3d::new(0.01, 0.26), [0.24, 0.4, 0.02], Rubber),
            at(ball([0.03; 3]), [0.24, 0.54, 0.02], Lamp),
        ],
        Part::LeftArm | Part::RightArm => vec![at(ball([0.095; 3]), [0.0, -0.01, 0.0], Trim)],
        Part::LeftForearm | Part::RightForearm => {
            vec![at(ball([0.092, 0.1, 0.092]), [0.0, -0.27, 0.0], Rubber)]
        }
        Part::LeftShin | Part::RightShin => {
            vec![at(
                rounded([0.205, 0.19, 0.31], 0.08),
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
        rounded([0.3, 0.035, 0.24], 0.017).rotated_by(Quat::from_rotation_x(-0.3 * side))
    };
    let mut pieces = vec![at(
        rounded([0.32, 0.04, 0.9], 0.02),
        [0.0, BOARD_HEIGHT - 0.02, 0.0],
        Cloth::Rubber,
    )];
    for side in [-1.0, 1.0] {
        pieces.push(at(
            tail(side),
            [0.0, BOARD_HEIGHT + 0.012, 0.54 * side],
            Cloth::Trim,
        ));
        pieces.extend([-0.15, 0.15].map(|x| at(wheel(), [x, 0.05, 0.33 * side], Cloth::Lamp)));
    }
    pieces
}

pub(super) fn spawn(
    trim: Color,
    commands: &mut Commands,
    meshes: &mut Assets<Mesh>,
    materials: &mut Assets<StandardMaterial>,
) -> Model {
    // A little light of its own keeps the figure clear on a planet's dark side.
    let cloth = |base_color: Color, perceptual_roughness: f32| StandardMaterial {
        base_color,
        perceptual_roughness,
        emissive: LinearRgba::from(base_color) * 0.16,
        ..default()
    };
    let wardrobe = [
        cloth(Color::srgb(0.96, 0.95, 0.93), 0.6),
        cloth(trim, 0.5),
        cloth(Color::srgb(0.17, 0.18, 0.32), 0.7),
        cloth(Color::srgb(0.06, 0.1, 0.26), 0.15),
        StandardMaterial::default(),
    ]
    .map(|material| materials.add(material));

    let root = commands
        .spawn((Transform::default(), Visibility::default()))
        .id();
    let mut group = |pieces: Vec<Piece>, parent: Option<Entity>| {
        let group = commands
            .spawn((Transform::default(), Visibility::default()))
            .id();
        parent
            .into_iter()
            .for_each(|parent| _ = commands.entity(group).insert(ChildOf(parent)));
        for (mesh, cloth) in pieces {
            // Its only shadow is the one straight down, which tells a player where they will land.
            let material = MeshMaterial3d(wardrobe[cloth as usize].clone());
            commands.spawn((
                Mesh3d(meshes.add(mesh)),
                material,
                NotShadowCaster,
                ChildOf(group),
            ));
        }
        group
    };
    let hover_rings = vec![
        at(band(0.34, 0.022), [0.0, 0.14, 0.0], Cloth::Lamp),
        at(band(0.2, 0.014), [0.0, 0.05, 0.0], Cloth::Lamp),
    ];
    let tip = Mesh::from(Cone::new(0.15, 0.26)).rotated_by(Quat::from_rotation_x(FRAC_PI_2 * 2.0));
    Model {
        root,
        limbs: Part::ALL
            .iter()
            .map(|&part| group(pieces(part), Some(root)))
            .collect(),
        props: [
            (ControllerKind::Skater, group(skateboard(), Some(root))),
            (ControllerKind::Hover, group(hover_rings, Some(root))),
        ],
        arrow: group(
            vec![
                at(tip, [0.0, -0.12, 0.0], Cloth::Lamp),
                at(Cylinder::new(0.05, 0.26), [0.0, 0.12, 0.0], Cloth::Lamp),
            ],
            None,
        ),
        tether: group(
            vec![at(Cylinder::new(0.025, 1.0), [0.0; 3], Cloth::Lamp)],
            None,
        ),
        lamps: wardrobe[Cloth::Lamp as usize].clone(),
    }
}
