//! The types that a recording's bytes encode, and their conversions to and from the game's own.
//!
//! Postcard encodes fields and variants by position, so **nothing here may be changed, moved or removed**.
//! To store something new, add a variant at the end of an enum or a button at the next free bit.
//!
//! The stored types hold only numbers, strings and each other. Each conversion names every field and
//! variant of the game's type, so a change there stops this file from compiling instead of changing a file.

use anydown::formats::Bundle;
use anydown::motion::{Button, ControllerKind};
use hullfall_sim::PlayerId;
use hullfall_sim::heist::{self, Upgrade, Weapon};
use serde::{Deserialize, Serialize};

use crate::Hand;
use crate::controls::{BUTTONS, CONTROLLERS, bit_of};

/// A player's seat, from zero.
type Seat = u8;

#[derive(Serialize, Deserialize)]
pub(super) enum Entry {
    World(Scene),
    Join(Seat),
    Return(Seat),
    Leave(Seat),
    Controls(Seat, Controls),
    /// With how many ticks ago the dodge was pressed.
    LateDodge(Seat, u8),
    Hash(u64),
    Generated(String, u64),
    Heist(Contract),
    /// Only format 1 writes this.
    FixedOutfit(Seat, FixedLoadout),
    Choose(Seat, Choice),
    Open,
    Outfit(Seat, Vec<Purchase>),
}

#[derive(Serialize, Deserialize)]
pub(super) struct Scene {
    /// The name of the scene's own file.
    root: String,
    files: Vec<(String, Vec<u8>)>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Controls {
    /// Rightward and forward, in 127ths of full speed.
    movement: [i8; 2],
    /// Tenths of a degree a second.
    turn: i16,
    /// A unit vector times 8191.
    heading: Option<[i16; 3]>,
    /// A unit vector times 8191.
    aim: Option<[i16; 3]>,
    /// A bit for each button that is down. Postcard writes this as it wrote format 1's 16 bits.
    held: u64,
    /// A bit for each button that went down in this tick.
    pressed: u64,
    /// The code of a controller to change to; zero for no change.
    change_to: u8,
    /// How far in the past the client was showing everyone else.
    ticks_ago: u8,
}

/// The stored bit of each of a controller's buttons. Bits 16 to 63 are free.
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
];
/// The stored bit of each of the game's own buttons.
const HAND_BITS: [(Hand, u32); Hand::ALL.len()] = [
    (Hand::Use, 10),
    (Hand::Melee, 11),
    (Hand::Swap, 12),
    (Hand::Fire, 13),
    (Hand::Ping, 14),
    (Hand::Reload, 15),
];
const CONTROLLER_CODES: [(ControllerKind, u8); CONTROLLERS.len()] = [
    (ControllerKind::Walker, 1),
    (ControllerKind::Hover, 2),
    (ControllerKind::Skater, 3),
];

#[derive(Serialize, Deserialize)]
pub(super) struct Contract {
    seed: u64,
    spheres: u8,
    /// Metres.
    radius: u16,
    purpose: Purpose,
}

#[derive(Serialize, Deserialize)]
enum Purpose {
    Heist,
    Lesson,
    /// With the number of enemies.
    Drill(u8),
}

#[derive(Serialize, Deserialize)]
pub(super) struct FixedLoadout {
    /// From the lowest bit: carbine, lobber, scattergun, lance.
    weapons: u8,
    /// Of plating, bandolier, picks and restarter.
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
            Live::Heist(contract) => Self::Heist(contract.into()),
            Live::Join(player) => Self::Join(player.into()),
            Live::Return(player) => Self::Return(player.into()),
            Live::Leave(player) => Self::Leave(player.into()),
            Live::Controls(player, controls) => Self::Controls(player.into(), controls.into()),
            Live::LateDodge(player, ticks_ago) => Self::LateDodge(player.into(), ticks_ago),
            Live::Outfit(player, loadout) => Self::Outfit(
                player.into(),
                loadout
                    .purchases()
                    .into_iter()
                    .map(Purchase::from)
                    .collect(),
            ),
            Live::Choose(player, choice) => Self::Choose(player.into(), choice.into()),
            Live::Open => Self::Open,
            Live::Hash(hash) => Self::Hash(hash),
        }
    }
}

impl Entry {
    /// None if it names a seat that the game does not have.
    pub(super) fn into_live(self) -> Option<super::Entry> {
        use super::Entry as Live;
        let player = |seat: Seat| PlayerId::try_from(seat).ok();
        Some(match self {
            Self::World(scene) => Live::World(Bundle::from(scene).into()),
            Self::Generated(name, seed) => Live::Generated(name, seed),
            Self::Heist(contract) => Live::Heist(contract.into()),
            Self::Join(seat) => Live::Join(player(seat)?),
            Self::Return(seat) => Live::Return(player(seat)?),
            Self::Leave(seat) => Live::Leave(player(seat)?),
            Self::Controls(seat, controls) => Live::Controls(player(seat)?, controls.into()),
            Self::LateDodge(seat, ticks_ago) => Live::LateDodge(player(seat)?, ticks_ago),
            Self::FixedOutfit(seat, fixed) => {
                Live::Outfit(player(seat)?, loadout(fixed.purchases()))
            }
            Self::Outfit(seat, purchases) => Live::Outfit(player(seat)?, loadout(purchases)),
            Self::Choose(seat, choice) => Live::Choose(player(seat)?, choice.into()),
            Self::Open => Live::Open,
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

/// For each button, its mask in the game's controls and its mask in a recording.
fn button_masks() -> impl Iterator<Item = (u16, u64)> {
    let buttons = BUTTON_BITS
        .into_iter()
        .map(|(button, bit)| (bit_of(button), 1 << bit));
    buttons.chain(
        HAND_BITS
            .into_iter()
            .map(|(hand, bit)| (hand as u16, 1 << bit)),
    )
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
        } = controls;
        let store = |bits| {
            button_masks()
                .filter(|(live, _)| bits & live != 0)
                .map(|(_, mask)| mask)
                .sum()
        };
        let change = CONTROLLER_CODES
            .iter()
            .find(|&&(kind, _)| controls.controller() == Some(kind));
        let change_to = change.map_or(0, |&(_, code)| code);
        Self {
            movement,
            turn,
            heading,
            aim,
            held: store(held),
            pressed: store(pressed),
            change_to,
            ticks_ago,
        }
    }
}

impl From<Controls> for crate::Controls {
    fn from(
        Controls {
            movement,
            turn,
            heading,
            aim,
            held,
            pressed,
            change_to,
            ticks_ago,
        }: Controls,
    ) -> Self {
        let load = |bits| {
            button_masks()
                .filter(|(_, mask)| bits & mask != 0)
                .map(|(live, _)| live)
                .sum()
        };
        let controls = Self {
            movement,
            turn,
            heading,
            aim,
            held: load(held),
            pressed: load(pressed),
            change_to: 0,
            ticks_ago,
        };
        match CONTROLLER_CODES
            .iter()
            .find(|&&(_, code)| code == change_to)
        {
            Some(&(kind, _)) => controls.change_to(kind),
            None => controls,
        }
    }
}

impl From<heist::Contract> for Contract {
    fn from(
        heist::Contract {
            seed,
            spheres,
            radius,
            purpose,
        }: heist::Contract,
    ) -> Self {
        let purpose = match purpose {
            heist::Purpose::Heist => Purpose::Heist,
            heist::Purpose::Lesson => Purpose::Lesson,
            heist::Purpose::Drill(enemies) => Purpose::Drill(enemies),
        };
        Self {
            seed,
            spheres,
            radius,
            purpose,
        }
    }
}

impl From<Contract> for heist::Contract {
    fn from(
        Contract {
            seed,
            spheres,
            radius,
            purpose,
        }: Contract,
    ) -> Self {
        let purpose = match purpose {
            Purpose::Heist => heist::Purpose::Heist,
            Purpose::Lesson => heist::Purpose::Lesson,
            Purpose::Drill(enemies) => heist::Purpose::Drill(enemies),
        };
        Self {
            seed,
            spheres,
            radius,
            purpose,
        }
    }
}

impl FixedLoadout {
    fn purchases(self) -> Vec<Purchase> {
        use Purchase::{Bandolier, Carbine, Lance, Lobber, Picks, Plating, Restarter, Scattergun};
        let weapons = [Carbine, Lobber, Scattergun, Lance].into_iter().zip(0..);
        let bought = weapons
            .filter(|(_, bit)| self.weapons >> bit & 1 == 1)
            .map(|(weapon, _)| weapon);
        let [plating, bandolier, picks, restarter] = self.levels;
        bought
            .chain([
                Plating(plating),
                Bandolier(bandolier),
                Picks(picks),
                Restarter(restarter),
            ])
            .collect()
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

fn loadout(purchases: Vec<Purchase>) -> heist::Loadout {
    purchases.into_iter().fold(
        heist::Loadout::default(),
        |loadout, purchase| match purchase {
            Purchase::Carbine => loadout.with(Weapon::Carbine),
            Purchase::Lobber => loadout.with(Weapon::Lobber),
            Purchase::Scattergun => loadout.with(Weapon::Scattergun),
            Purchase::Lance => loadout.with(Weapon::Lance),
            Purchase::Plating(level) => loadout.upgraded(Upgrade::Plating, level),
            Purchase::Bandolier(level) => loadout.upgraded(Upgrade::Bandolier, level),
            Purchase::Picks(level) => loadout.upgraded(Upgrade::Picks, level),
            Purchase::Restarter(level) => loadout.upgraded(Upgrade::Restarter, level),
        },
    )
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
