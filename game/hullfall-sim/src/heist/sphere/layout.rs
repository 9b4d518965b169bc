//! Preparing a generated sphere for a heist.
//!
//! 1. Copy the exit's gate to the entry.
//! 2. Find the chamber, and add its gravity source and the blocks of any puzzle to the scene.
//! 3. Build the level, and generate the key objective in it.

use anydown::glam::{Quat, Vec3};
use anydown::motion::Character;
use anydown::scene::{Color, Pattern};
use anydown::worldgen::{Place, Socket, Sphere};
use anydown::{Invalid, Level, Pose, Scene, Shape, Solid};

use super::gate::BRIDGE_FLOOR_RADIUS;
use super::{Chamber, ChamberGravity, Gate};
use crate::PlayerId;
use crate::heist::objectives::{random_key_stages, tutorial_stages};
use crate::heist::random::{self, Stream};
use crate::heist::{Cell, GameMode, HeistConfig, Puzzle, Task};

/// Metres outside the entry at which players spawn.
const SPAWN_DISTANCE: f32 = 16.0;
/// Radians around the bridge's axis between neighbouring players as they spawn.
const SPAWN_ANGLE: f32 = 0.22;

/// The colour of a puzzle's blocks, as sRGB.
const BLOCK_COLOR: u32 = 0x4b3d8f;
/// The colour of the lines between their tiles, as sRGB.
const BLOCK_ACCENT_COLOR: u32 = 0xb78bff;
/// How much a block glows.
const BLOCK_GLOW: f32 = 0.25;
/// The number of tiles along each side of a block.
const TILES_PER_BLOCK: f32 = 2.0;

/// What is fixed about one sphere of a heist.
#[derive(Clone, Debug)]
pub struct Layout {
    /// The name of the sphere's theme.
    pub theme: String,
    /// The gate through which the crew comes in.
    pub entry: Gate,
    /// The gate that the key objective unlocks.
    pub exit: Gate,
    /// The room in which the key objective ends.
    pub chamber: Chamber,
    /// The puzzle in the chamber, if the key objective ends in one.
    pub puzzle: Option<Puzzle>,
    /// The stages of the key objective, in order. The tasks of one stage can be done in any order.
    pub key_stages: Vec<Vec<Task>>,
    /// The sphere's places. The first is the key place, which has the chamber.
    pub places: Vec<Place>,
}

impl Layout {
    /// Returns the layout of the sphere at `depth`, and its level with both gates closed.
    pub(crate) fn new(
        mut sphere: Sphere,
        config: &HeistConfig,
        depth: usize,
    ) -> Result<(Self, Level), Invalid> {
        let mut rng = random::seeded(config.seed, depth, Stream::Layout);
        let [entry, exit] = add_gates(&mut sphere);
        let chamber = Chamber::find(&sphere);
        let has_puzzle = sphere.places[0].kind == "gyre";
        let puzzle = has_puzzle.then(|| Puzzle::generate(&mut rng));
        if let Some(puzzle) = &puzzle {
            for &cell in &puzzle.blocks {
                sphere.scene.solids.push(puzzle_block(cell, &chamber));
            }
        }
        sphere
            .scene
            .sources
            .push(ChamberGravity::Off.source(&chamber));
        let level = Level::new(sphere.scene)?;
        let mut layout = Self {
            theme: sphere.theme,
            entry,
            exit,
            chamber,
            puzzle,
            key_stages: Vec::new(),
            places: sphere.places,
        };
        layout.key_stages = match config.mode {
            GameMode::Tutorial => tutorial_stages(&layout, &level),
            GameMode::Heist | GameMode::Drill(_) => random_key_stages(&layout, &level, &mut rng),
        };
        Ok((layout, level))
    }

    pub(crate) fn key_place(&self) -> &Place {
        &self.places[0]
    }

    /// Returns every place except the key place.
    pub(crate) fn other_places(&self) -> &[Place] {
        &self.places[1..]
    }

    /// Returns every socket that has this text.
    pub(crate) fn sockets<'a>(&'a self, text: &'a str) -> impl Iterator<Item = &'a Socket> {
        self.places
            .iter()
            .flat_map(|place| &place.sockets)
            .filter(move |socket| socket.text == text)
    }

    /// Returns a new character for `player`, on the bridge and facing the entry.
    pub(crate) fn character_on_bridge(&self, player: PlayerId) -> Character {
        let around_axis = Quat::from_rotation_y(player.spawn_offset() * SPAWN_ANGLE);
        let local_position = around_axis * Vec3::new(-BRIDGE_FLOOR_RADIUS, -SPAWN_DISTANCE, 0.0);
        let gate_pose = self.entry.closed_pose;
        Character::new(
            gate_pose.to_world(local_position),
            gate_pose.rotation * Vec3::Y,
        )
    }
}

/// Copies the generator's gate from the exit to the entry, and closes both. Returns the entry first.
fn add_gates(sphere: &mut Sphere) -> [Gate; 2] {
    let generated = sphere.gate;
    let scene = &mut sphere.scene;
    let marker_pose = |tag: &str| {
        let marker = scene.markers.iter().find(|marker| marker.tag == tag);
        marker.map_or(generated.shut, |marker| marker.placement.pose)
    };
    let offset_from_marker = marker_pose("exit").to_local(generated.shut.position);
    let entry_pose = marker_pose("entry").then(&Pose::at(offset_from_marker));
    let local_travel = generated.shut.to_local(generated.open.position);

    scene.solids[generated.solid].visible = false;
    let entry_solid = scene.solids.len();
    scene.solids.push(scene.solids[generated.solid].clone());
    [
        place_gate(scene, entry_solid, entry_pose, local_travel),
        place_gate(scene, generated.solid, generated.shut, local_travel),
    ]
}

fn place_gate(scene: &mut Scene, solid: usize, closed_pose: Pose, local_travel: Vec3) -> Gate {
    scene.solids[solid].placement = closed_pose.into();
    Gate {
        solid,
        closed_pose,
        travel: closed_pose.rotation * local_travel,
    }
}

fn puzzle_block(cell: Cell, chamber: &Chamber) -> Solid {
    let size = Cell::size(chamber);
    let pose = Pose {
        position: cell.center(chamber),
        ..chamber.pose
    };
    let mut solid = Solid::new(Shape::cuboid([size; 3]))
        .placed(pose)
        .color(Color::hex(BLOCK_COLOR));
    solid.look.accent = Some(Color::hex(BLOCK_ACCENT_COLOR));
    solid.look.pattern = Pattern::Tiles;
    solid.look.pattern_size = size / TILES_PER_BLOCK;
    solid.look.glow = BLOCK_GLOW;
    solid
}
