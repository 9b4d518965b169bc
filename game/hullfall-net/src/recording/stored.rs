//! The types that a recording's bytes encode, and their conversions to and from the game's own.
//!
//! Postcard encodes fields and variants by position, so **nothing here may be changed, moved or
//! removed**. To store something new, add a variant at the end of an enum or a button at the next
//! free bit.
//!
//! The stored types hold only numbers, strings and each other. Each conversion names every field
//! and variant of the game's type, so a change there stops this file from compiling instead of
//! changing a file.

use anydown::formats::Bundle;
use anydown::motion::{Button, ControllerKind};
use hullfall_sim::PlayerId;
use hullfall_sim::heist::{self, Upgrade, Weapon};
use serde::{Deserialize, Serialize};

use crate::GameButton;
use crate::controls::{BUTTONS, CONTROLLERS, button_mask};

/// A player's seat, from zero.
type Seat = u8;

#[derive(Serialize, Deserialize)]
pub(super) enum Entry {
    World(Scene),
    Join(Seat),
    Rejoin(Seat),
    Leave(Seat),
    Controls(Seat, Controls),
    /// A dodge that was pressed this many ticks ago.
    LateDodge(Seat, u8),
    Hash(u64),
    Generated(String, u64),
    Heist(HeistConfig),
    /// A loadout as format 1 stored it. It is no longer written.
    Format1Loadout(Seat, PackedLoadout),
    Choose(Seat, Choice),
    OpenSphere,
    Loadout(Seat, Vec<Purchase>),
}

#[derive(Serialize, Deserialize)]
pub(super) struct Scene {
    /// The name of the scene's own file.
    root: String,
    files: Vec<(String, Vec<u8>)>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Controls {
    /// The movement to the right and forward, in 127ths of full speed.
    movement: [i8; 2],
    /// The rate of turn, in tenths of a degree a second.
    turn: i16,
    /// The heading, as a unit vector times 8191.
    heading: Option<[i16; 3]>,
    /// The aim, as a unit vector times 8191.
    aim: Option<[i16; 3]>,
    /// A bit for each button that is down. Postcard writes this as it wrote format 1's 16 bits.
    held: u64,
    /// A bit for each button that went down in this tick.
    pressed: u64,
    /// The code of a controller to change to, or zero for no change.
    change_to: u8,
    /// How many ticks in the past the client was drawing everyone else.
    ticks_ago: u8,
}

/// The stored bit of each of a controller's buttons. Bits 20 to 63 are free.
const BUTTON_BITS: [(Button, u32); BUTTONS.len()] = [
    (Button::Jump, 0),
    (Button::Sprint, 1),
    (Button::Dodge, 2),
    (Button::Directional, 3),
    (Button::Plane, 4),
    (Button::Tether, 5),
    (Button::Flip, 6),
    (Button::SurfaceRun, 7),
    (Button::ResetGravity, 8),
    (Button::Transfer, 9),
    (Button::Crouch, 16),
    (Button::Mount, 17),
    (Button::Brake, 18),
    (Button::Rotate, 19),
];
/// The stored bit of each of the game's own buttons.
const GAME_BUTTON_BITS: [(GameButton, u32); GameButton::ALL.len()] = [
    (GameButton::Use, 10),
    (GameButton::Melee, 11),
    (GameButton::Swap, 12),
    (GameButton::Fire, 13),
    (GameButton::Ping, 14),
    (GameButton::Reload, 15),
];
const CONTROLLER_CODES: [(ControllerKind, u8); CONTROLLERS.len()] = [
    (ControllerKind::Walker, 1),
    (ControllerKind::Hover, 2),
    (ControllerKind::Skater, 3),
];

#[derive(Serialize, Deserialize)]
pub(super) struct HeistConfig {
    seed: u64,
    spheres: u8,
    /// The radius of each sphere, in metres.
    radius: u16,
    mode: GameMode,
}

#[derive(Serialize, Deserialize)]
enum GameMode {
    Heist,
    Tutorial,
    /// A drill with this many enemies.
    Drill(u8),
}

#[derive(Serialize, Deserialize)]
pub(super) struct PackedLoadout {
    /// A bit for each weapon, from the lowest: carbine, lobber, scattergun, lance.
    weapons: u8,
    /// The levels of plating, bandolier, picks and restarter.
    levels: [u8; 4],
}

/// A weapon, or an upgrade with its level.
#[derive(Serialize, Deserialize)]
pub(super) enum Purchase {
    Carbine,
    Lobber,
    Scattergun,
    Lance,
    Plating(u8),
    Bandolier(u8),
    Picks(u8),
    Restarter(u8),
}

#[derive(Serialize, Deserialize)]
pub(super) enum Choice {
    Undecided,
    GoOn,
    Home,
}

impl From<&super::Entry> for Entry {
    fn from(entry: &super::Entry) -> Self {
        use super::Entry as Live;
        match *entry {
            Live::World(ref bundle) => Self::World(Scene::from(&**bundle)),
            Live::Generated(ref name, seed) => Self::Generated(name.clone(), seed),
            Live::Heist(config) => Self::Heist(config.into()),
            Live::Join(player) => Self::Join(player.into()),
            Live::Rejoin(player) => Self::Rejoin(player.into()),
            Live::Leave(player) => Self::Leave(player.into()),
            Live::Controls(player, controls) => Self::Controls(player.into(), controls.into()),
            Live::LateDodge(player, ticks_ago) => Self::LateDodge(player.into(), ticks_ago),
            Live::Loadout(player, loadout) => {
                let purchases = loadout.purchases().into_iter().map(Purchase::from);
                Self::Loadout(player.into(), purchases.collect())
            }
            Live::Choose(player, choice) => Self::Choose(player.into(), choice.into()),
            Live::OpenSphere => Self::OpenSphere,
            Live::Hash(hash) => Self::Hash(hash),
        }
    }
}

impl Entry {
    /// Converts to the game's type. Returns `None` if the entry names a seat that the game does not
    /// have.
    pub(super) fn into_live(self) -> Option<super::Entry> {
        use super::Entry as Live;
        let player = |seat: Seat| PlayerId::try_from(seat).ok();
        Some(match self {
            Self::World(scene) => Live::World(Bundle::from(scene).into()),
            Self::Generated(name, seed) => Live::Generated(name, seed),
            Self::Heist(config) => Live::Heist(config.into()),
            Self::Join(seat) => Live::Join(player(seat)?),
            Self::Rejoin(seat) => Live::Rejoin(player(seat)?),
            Self::Leave(seat) => Live::Leave(player(seat)?),
            Self::Controls(seat, controls) => Live::Controls(player(seat)?, controls.into()),
            Self::LateDodge(seat, ticks_ago) => Live::LateDodge(player(seat)?, ticks_ago),
            Self::Format1Loadout(seat, packed) => {
                Live::Loadout(player(seat)?, to_loadout(packed.purchases()))
            }
            Self::Loadout(seat, purchases) => Live::Loadout(player(seat)?, to_loadout(purchases)),
            Self::Choose(seat, choice) => Live::Choose(player(seat)?, choice.into()),
            Self::OpenSphere => Live::OpenSphere,
            Self::Hash(hash) => Live::Hash(hash),
        })
    }
}

impl From<&Bundle> for Scene {
    fn from(bundle: &Bundle) -> Self {
        let files = bundle
            .files()
            .map(|(name, bytes)| (name.to_owned(), bytes.to_vec()));
        Self {
            root: bundle.name().to_owned(),
            files: files.collect(),
        }
    }
}

impl From<Scene> for Bundle {
    fn from(Scene { root, files }: Scene) -> Self {
        let mut bundle = Self::new(root, []);
        for (name, bytes) in files {
            bundle.insert(name, bytes);
        }
        bundle
    }
}

/// Returns each button's mask in the game's controls, with its mask in a recording.
fn button_masks() -> impl Iterator<Item = (u32, u64)> {
    let movement = BUTTON_BITS.map(|(button, bit)| (button_mask(button), 1 << bit));
    let game = GAME_BUTTON_BITS.map(|(button, bit)| (button.mask(), 1 << bit));
    movement.into_iter().chain(game)
}

fn store_buttons(live: u32) -> u64 {
    let mut stored = 0;
    for (live_mask, stored_mask) in button_masks() {
        if live & live_mask != 0 {
            stored |= stored_mask;
        }
    }
    stored
}

fn load_buttons(stored: u64) -> u32 {
    let mut live = 0;
    for (live_mask, stored_mask) in button_masks() {
        if stored & stored_mask != 0 {
            live |= live_mask;
        }
    }
    live
}

impl From<crate::Controls> for Controls {
    fn from(controls: crate::Controls) -> Self {
        let crate::Controls {
            movement,
            turn,
            heading,
            aim,
            held,
            pressed,
            change_to: _,
            ticks_ago,
            // The host has converted the directions to the world.
            aboard: _,
        } = controls;
        let change_to = CONTROLLER_CODES
            .into_iter()
            .find(|&(kind, _)| controls.controller() == Some(kind))
            .map_or(0, |(_, code)| code);
        Self {
            movement,
            turn,
            heading,
            aim,
            held: store_buttons(held),
            pressed: store_buttons(pressed),
            change_to,
            ticks_ago,
        }
    }
}

impl From<Controls> for crate::Controls {
    fn from(stored: Controls) -> Self {
        let controls = Self {
            movement: stored.movement,
            turn: stored.turn,
            heading: stored.heading,
            aim: stored.aim,
            held: load_buttons(stored.held),
            pressed: load_buttons(stored.pressed),
            change_to: 0,
            ticks_ago: stored.ticks_ago,
            aboard: None,
        };
        let mut codes = CONTROLLER_CODES.into_iter();
        match codes.find(|&(_, code)| code == stored.change_to) {
            Some((kind, _)) => controls.change_to(kind),
            None => controls,
        }
    }
}

impl From<heist::HeistConfig> for HeistConfig {
    fn from(config: heist::HeistConfig) -> Self {
        let heist::HeistConfig {
            seed,
            spheres,
            radius,
            mode,
        } = config;
        let mode = match mode {
            heist::GameMode::Heist => GameMode::Heist,
            heist::GameMode::Tutorial => GameMode::Tutorial,
            heist::GameMode::Drill(enemies) => GameMode::Drill(enemies),
        };
        Self {
            seed,
            spheres,
            radius,
            mode,
        }
    }
}

impl From<HeistConfig> for heist::HeistConfig {
    fn from(stored: HeistConfig) -> Self {
        Self {
            seed: stored.seed,
            spheres: stored.spheres,
            radius: stored.radius,
            mode: match stored.mode {
                GameMode::Heist => heist::GameMode::Heist,
                GameMode::Tutorial => heist::GameMode::Tutorial,
                GameMode::Drill(enemies) => heist::GameMode::Drill(enemies),
            },
        }
    }
}

impl PackedLoadout {
    fn purchases(self) -> Vec<Purchase> {
        use Purchase::{Bandolier, Carbine, Lance, Lobber, Picks, Plating, Restarter, Scattergun};
        let mut purchases = Vec::new();
        for (bit, weapon) in [Carbine, Lobber, Scattergun, Lance].into_iter().enumerate() {
            if self.weapons & (1 << bit) != 0 {
                purchases.push(weapon);
            }
        }
        let [plating, bandolier, picks, restarter] = self.levels;
        purchases.extend([
            Plating(plating),
            Bandolier(bandolier),
            Picks(picks),
            Restarter(restarter),
        ]);
        purchases
    }
}

impl From<heist::Purchase> for Purchase {
    fn from(purchase: heist::Purchase) -> Self {
        match purchase {
            heist::Purchase::Weapon(Weapon::Carbine) => Self::Carbine,
            heist::Purchase::Weapon(Weapon::Lobber) => Self::Lobber,
            heist::Purchase::Weapon(Weapon::Scattergun) => Self::Scattergun,
            heist::Purchase::Weapon(Weapon::Lance) => Self::Lance,
            heist::Purchase::Upgrade(Upgrade::Plating, level) => Self::Plating(level),
            heist::Purchase::Upgrade(Upgrade::Bandolier, level) => Self::Bandolier(level),
            heist::Purchase::Upgrade(Upgrade::Picks, level) => Self::Picks(level),
            heist::Purchase::Upgrade(Upgrade::Restarter, level) => Self::Restarter(level),
        }
    }
}

fn to_loadout(purchases: Vec<Purchase>) -> heist::Loadout {
    let mut loadout = heist::Loadout::default();
    for purchase in purchases {
        loadout = match purchase {
            Purchase::Carbine => loadout.with(Weapon::Carbine),
            Purchase::Lobber => loadout.with(Weapon::Lobber),
            Purchase::Scattergun => loadout.with(Weapon::Scattergun),
            Purchase::Lance => loadout.with(Weapon::Lance),
            Purchase::Plating(level) => loadout.upgraded(Upgrade::Plating, level),
            Purchase::Bandolier(level) => loadout.upgraded(Upgrade::Bandolier, level),
            Purchase::Picks(level) => loadout.upgraded(Upgrade::Picks, level),
            Purchase::Restarter(level) => loadout.upgraded(Upgrade::Restarter, level),
        };
    }
    loadout
}

impl From<heist::Choice> for Choice {
    fn from(choice: heist::Choice) -> Self {
        match choice {
            heist::Choice::Undecided => Self::Undecided,
            heist::Choice::GoOn => Self::GoOn,
            heist::Choice::Home => Self::Home,
        }
    }
}

impl From<Choice> for heist::Choice {
    fn from(choice: Choice) -> Self {
        match choice {
            Choice::Undecided => Self::Undecided,
            Choice::GoOn => Self::GoOn,
            Choice::Home => Self::Home,
        }
    }
}
