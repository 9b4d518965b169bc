//! One Bernal sphere. Large things claim their space first, and small things fill what is left.

mod adrift;
mod core;
mod districts;
mod land;
mod outside;
mod portal;

use glam::Vec3;

pub(super) use self::outside::hull;
pub use self::portal::Gate;

use self::land::Land;
use self::portal::Portal;
use super::dice::Dice;
use super::place::{self, Place};
use super::theme::Theme;
use super::works::Works;
use super::{Chain, Rules};
use crate::invalid::Invalid;
use crate::scene::{Color, Scene, Trigger};
use crate::shape::Shape;
use crate::space::Pose;

/// Parts of the radius, up from the shell, to which gravity is full and at which it is gone.
const FADE: [f32; 2] = [0.14, 0.84];

/// One sphere of a [`Chain`], in its own frame: its centre is the origin.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Sphere {
    /// Its inside, its gravity, and both its bridges. The spawn is beside the entry.
    pub scene: Scene,
    /// The name of its theme in the [`Rules`].
    pub theme: String,
    /// The middle of the mouth of the bridge from the sphere before.
    pub entry: Vec3,
    /// The middle of the mouth of the bridge to the next.
    pub exit: Vec3,
    /// The gate just inside the exit.
    pub gate: Gate,
    /// The index in the scene of the shell's solid, whose only holes are the two bridges.
    pub shell: usize,
    /// Its points of interest, the one with the key objective first.
    pub places: Vec<Place>,
}

/// All that a sphere is made from.
pub(super) struct Setting<'a> {
    pub(super) index: usize,
    pub(super) radius: f32,
    pub(super) rules: &'a Rules,
    pub(super) theme: &'a Theme,
    pub(super) dice: Dice,
    /// Unit vectors to the entry and to the exit, and for each whether the chain ends there.
    pub(super) ways: [Vec3; 2],
    pub(super) dead_ends: [bool; 2],
}

/// Metres from a sphere's centre to the middle of a bridge.
pub(super) fn half_step(radius: f32) -> f32 {
    radius + 60.0 + radius * 0.08
}

impl Setting<'_> {
    fn works(&self) -> Works<'_> {
        Works::new(
            self.rules,
            self.theme,
            self.dice,
            format!("sphere {}", self.index + 1),
        )
    }

    fn portals(&self) -> [Portal; 2] {
        [false, true].map(|is_exit| Portal::new(self, is_exit))
    }

    /// Its radius against the usual one.
    fn scale(&self) -> f32 {
        self.radius / Chain::RADIUS
    }

    /// How many there are of something of which the usual sphere has `count`.
    fn many(&self, count: u16) -> usize {
        (f32::from(count) * self.scale() * self.scale()).ceil() as usize
    }
}

pub(super) fn make(setting: &Setting<'_>) -> Result<Sphere, Invalid> {
    let (mut works, portals, radius) = (setting.works(), setting.portals(), setting.radius);
    let source = works
        .source(
            "shell",
            Shape::sphere(radius),
            FADE.map(|part| part * radius),
        )
        .inside();
    works.scene.sources.push(crate::Source {
        thickness: outside::HULL,
        ..source
    });
    let mut land = Land::new(setting);
    portals
        .iter()
        .for_each(|portal| portal.reserve(&mut works, &mut land));
    let rings = core::build(setting, &mut works);
    let places = place::settle(&mut works, &mut land)?;

    let districts = districts::Districts::new(setting);
    let ground = land.shell(&districts, &portals);
    let shell = works.stand(&ground, Pose::IDENTITY);
    portals.iter().for_each(|portal| portal.build(&mut works));
    let gate = portals[1].gate(&mut works);
    core::hang(setting, &rings, &land, &mut works);
    adrift::build(setting, &land, &mut works);
    districts.furnish(&land, &ground, &mut works);

    works
        .scene
        .spawns
        .push(portals[0].spawn(places[0].pose.position));
    let air = Trigger::new(
        "haze",
        Shape::sphere(radius + outside::HULL),
        Pose::IDENTITY,
    );
    works.scene.triggers.push(Trigger {
        text: hex(setting.theme.colors.haze.0),
        ..air
    });
    works.mark("sun", &hex(setting.theme.colors.sun.0), Pose::IDENTITY);
    // Whoever shows a whole chain need not draw the inside of a far sphere.
    works
        .scene
        .solids
        .iter_mut()
        .for_each(|solid| _ = solid.look.draw_to.get_or_insert(radius * 2.4));
    let [entry, exit] = setting.ways.map(|way| way * radius);
    Ok(Sphere {
        scene: works.scene,
        theme: setting.theme.name.clone(),
        entry,
        exit,
        gate,
        shell,
        places,
    })
}

fn hex(Color(parts): Color) -> String {
    let [r, g, b] = parts.map(|part| (part * 255.0).round() as u8);
    format!("#{r:02x}{g:02x}{b:02x}")
}
