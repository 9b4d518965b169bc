//! Generates one Bernal sphere: a hollow world that is inhabited on the inside.
//!
//! Large objects reserve their space first, and small ones fill what is left.
//!
//! 1. The two [`portal`]s, and the [`core`](self::core) with its rings, reserve their space.
//! 2. The places are positioned, and the [`terrain`] under them is flattened.
//! 3. The [`shell`] is meshed from the final terrain, and the bridges are added.
//! 4. Spokes and towers are hung from the rings, and [`floating`] objects fill the air.
//! 5. [`roads`] join the places, and props are scattered over the [`districts`].
//!
//! The outer [`hull`] is a separate scene.

mod core;
mod districts;
mod floating;
mod hanging;
mod hull;
mod portal;
mod roads;
mod shell;
mod terrain;

use glam::Vec3;

pub(super) use self::hull::generate_hull;
pub use self::portal::Gate;

use self::districts::Districts;
use self::hull::HULL_THICKNESS;
use self::portal::Portal;
use self::shell::ShellSurface;
use self::terrain::SphereTerrain;
use super::place::{self, Place};
use super::rng::Rng;
use super::scene_builder::{Fade, SceneBuilder};
use super::theme::Theme;
use super::{Chain, Rules};
use crate::field::Source;
use crate::invalid::Invalid;
use crate::scene::{Color, Scene, Trigger};
use crate::shape::Shape;
use crate::space::Pose;

/// The height above the shell at which gravity starts to fade, as a fraction of the radius.
const GRAVITY_FADE_START: f32 = 0.14;
/// The height above the shell at which gravity is gone, as a fraction of the radius.
const GRAVITY_FADE_END: f32 = 0.84;
/// The default draw distance of a sphere's contents, in radii. The inside of a distant sphere is hidden.
const DRAW_DISTANCE: f32 = 2.4;
/// The fixed part of half a bridge's length, in metres.
const BRIDGE_HALF_LENGTH: f32 = 60.0;
/// How much longer half a bridge is for each metre of the sphere's radius.
const BRIDGE_GROWTH: f32 = 0.08;

/// One sphere of a [`Chain`], in its own frame: its centre is the origin.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Sphere {
    /// The sphere's interior, its gravity, and both its bridges. The spawn is beside the entry.
    pub scene: Scene,
    /// The name of the sphere's theme in the [`Rules`].
    pub theme: String,
    /// The centre of the mouth of the bridge from the previous sphere.
    pub entry: Vec3,
    /// The centre of the mouth of the bridge to the next sphere.
    pub exit: Vec3,
    /// The gate just inside the exit.
    pub gate: Gate,
    /// The index of the shell's solid in the scene. Its only holes are the two bridges.
    pub shell: usize,
    /// The points of interest. The first holds the key objective.
    pub places: Vec<Place>,
}

/// Everything that a sphere is generated from.
pub(super) struct SphereParams<'a> {
    /// The sphere's position in its chain.
    pub(super) index: usize,
    pub(super) radius: f32,
    pub(super) rules: &'a Rules,
    pub(super) theme: &'a Theme,
    pub(super) rng: Rng,
    /// The unit vector from the centre to the entry.
    pub(super) entry_direction: Vec3,
    /// The unit vector from the centre to the exit.
    pub(super) exit_direction: Vec3,
    /// Whether the chain ends with this sphere.
    pub(super) is_last: bool,
}

impl SphereParams<'_> {
    fn scene_builder(&self) -> SceneBuilder<'_> {
        let name_prefix = format!("sphere {}", self.index + 1);
        SceneBuilder::new(self.rules, self.theme, self.rng, name_prefix)
    }

    /// Returns the entry and then the exit.
    fn portals(&self) -> [Portal; 2] {
        [Portal::entry(self), Portal::exit(self)]
    }

    /// Returns the axis through the poles. It is perpendicular to both portals, so a spindle blocks neither.
    fn polar_axis(&self) -> Vec3 {
        self.entry_direction
            .cross(self.exit_direction)
            .normalize_or(self.entry_direction.any_orthonormal_vector())
    }

    /// Returns the radius, relative to the default one.
    fn scale(&self) -> f32 {
        self.radius / Chain::RADIUS
    }

    /// Converts a `count` for the default sphere to one for this sphere, in proportion to its radius.
    fn scale_by_radius(&self, count: u16) -> usize {
        (f32::from(count) * self.scale()).ceil() as usize
    }

    /// Converts a `count` for the default sphere to one for this sphere, in proportion to its area.
    fn scale_by_area(&self, count: u16) -> usize {
        (f32::from(count) * self.scale() * self.scale()).ceil() as usize
    }
}

/// Returns the distance from the centre of a sphere of this `radius` to the middle of a bridge.
pub(super) fn distance_to_bridge_middle(radius: f32) -> f32 {
    radius + BRIDGE_HALF_LENGTH + radius * BRIDGE_GROWTH
}

pub(super) fn generate(params: &SphereParams<'_>) -> Result<Sphere, Invalid> {
    let mut builder = params.scene_builder();
    let mut terrain = SphereTerrain::new(params);
    let portals = params.portals();
    let [entry, exit] = &portals;
    add_shell_gravity(params.radius, &mut builder);
    entry.reserve(&mut builder, &mut terrain);
    exit.reserve(&mut builder, &mut terrain);
    let rings = core::add_core(params, &mut builder);
    let places = place::generate_places(&mut builder, &mut terrain)?;

    let districts = Districts::new(params);
    let shell_prefab = shell::model_shell(&terrain, &districts, &portals, &params.theme.colors);
    let shell = builder.instantiate(&shell_prefab, Pose::IDENTITY);
    entry.add_to_scene(&mut builder);
    exit.add_to_scene(&mut builder);
    let gate = exit.add_gate(&mut builder);
    hanging::hang_from_rings(params, &rings, &terrain, &mut builder);
    floating::fill_air(params, &terrain, &mut builder);
    if let Some(Shape::Mesh(mesh)) = shell_prefab.collider() {
        let surface = ShellSurface {
            terrain: &terrain,
            mesh,
        };
        roads::add_roads(&surface, &mut builder);
        districts.populate(&surface, &mut builder);
    }

    builder
        .scene
        .spawns
        .push(entry.spawn_facing(places[0].pose.position));
    add_atmosphere(params, &mut builder);
    for solid in &mut builder.scene.solids {
        solid
            .look
            .draw_to
            .get_or_insert(params.radius * DRAW_DISTANCE);
    }
    Ok(Sphere {
        scene: builder.scene,
        theme: params.theme.name.clone(),
        entry: entry.pose.position,
        exit: exit.pose.position,
        gate,
        shell,
        places,
    })
}

fn add_shell_gravity(radius: f32, builder: &mut SceneBuilder<'_>) {
    let fade = Fade {
        start: GRAVITY_FADE_START * radius,
        end: GRAVITY_FADE_END * radius,
    };
    let source = builder.new_source("shell", Shape::sphere(radius), fade);
    builder.scene.sources.push(Source {
        thickness: HULL_THICKNESS,
        ..source.inside()
    });
}

/// Records the colours of the haze and the sunlight, as a trigger and a marker for a renderer to read.
fn add_atmosphere(params: &SphereParams<'_>, builder: &mut SceneBuilder<'_>) {
    let colors = &params.theme.colors;
    let interior = Shape::sphere(params.radius + HULL_THICKNESS);
    builder.scene.triggers.push(Trigger {
        text: to_hex(colors.haze.0),
        ..Trigger::new("haze", interior, Pose::IDENTITY)
    });
    builder.add_marker("sun", &to_hex(colors.sun.0), Pose::IDENTITY);
}

fn to_hex(Color(channels): Color) -> String {
    let [r, g, b] = channels.map(|channel| (channel * 255.0).round() as u8);
    format!("#{r:02x}{g:02x}{b:02x}")
}
