//! Weapons and upgrades, and what they cost.

use crate::heist::{Upgrade, Weapon};

/// One weapon.
#[derive(Clone, Copy, Debug)]
pub struct Gun {
    /// As the shop and the HUD show it.
    pub name: &'static str,
    /// One line for the shop.
    pub blurb: &'static str,
    /// Credits; everyone has those that cost none.
    pub price: u32,
    /// For each pellet, or at the middle of a blast.
    pub damage: f32,
    /// Lines that one shot traces. With none it throws a grenade.
    pub pellets: u8,
    /// Degrees from the aim within which a pellet goes.
    pub spread: f32,
    /// Metres.
    pub range: f32,
    /// A pellet goes on through whoever it hits.
    pub pierces: bool,
    /// Seconds from one shot to the next.
    pub interval: f32,
    /// Seconds to change a magazine.
    pub reload: f32,
    /// Shots in a magazine.
    pub magazine: u8,
    /// Shots carried besides.
    pub reserve: u16,
    /// Metres within which enemies hear it.
    pub loudness: f32,
}

/// The tuning of `weapon`.
pub const fn gun(weapon: Weapon) -> Gun {
    const CARBINE: Gun = Gun {
        name: "Carbine",
        blurb: "Quick and true. It never quite runs dry.",
        price: 0,
        damage: 10.0,
        pellets: 1,
        spread: 0.7,
        range: 150.0,
        pierces: false,
        interval: 0.115,
        reload: 1.4,
        magazine: 32,
        reserve: 192,
        loudness: 60.0,
    };
    match weapon {
        Weapon::Carbine => CARBINE,
        Weapon::Lobber => Gun {
            name: "Lobber",
            blurb: "Grenades that curve in the field.",
            damage: 90.0,
            pellets: 0,
            interval: 0.75,
            reload: 2.0,
            magazine: 4,
            reserve: 16,
            loudness: 20.0,
            ..CARBINE
        },
        Weapon::Scattergun => Gun {
            name: "Scattergun",
            blurb: "Nine pellets. Clears a room, and knocks down what it does not kill.",
            price: 500,
            damage: 12.0,
            pellets: 9,
            spread: 5.0,
            range: 40.0,
            interval: 0.7,
            reload: 1.8,
            magazine: 6,
            reserve: 36,
            loudness: 80.0,
            ..CARBINE
        },
        Weapon::Lance => Gun {
            name: "Lance",
            blurb: "One beam across half a sphere, through everything in line.",
            price: 1400,
            damage: 150.0,
            spread: 0.0,
            range: 500.0,
            pierces: true,
            interval: 1.2,
            reload: 2.2,
            magazine: 3,
            reserve: 18,
            loudness: 110.0,
            ..CARBINE
        },
    }
}

/// One kind of upgrade.
#[derive(Clone, Copy, Debug)]
pub struct Gear {
    /// As the shop shows it.
    pub name: &'static str,
    /// One line for the shop.
    pub blurb: &'static str,
    /// Credits for each level.
    pub prices: &'static [u32],
    /// What each level adds, as a part of the plain value.
    pub gain: f32,
}

/// The tuning of `upgrade`.
pub const fn gear(upgrade: Upgrade) -> Gear {
    let (name, blurb, prices, gain): (_, _, &[u32], _) = match upgrade {
        Upgrade::Plating => (
            "Plating",
            "Each level lets you take 15% more fire.",
            &[350, 900, 2000],
            0.15,
        ),
        Upgrade::Bandolier => (
            "Bandolier",
            "Each level carries 30% more ammunition.",
            &[200, 500, 1100],
            0.3,
        ),
        Upgrade::Picks => (
            "Picks",
            "Each level cracks, hacks and revives 25% faster.",
            &[250, 650, 1400],
            0.25,
        ),
        Upgrade::Restarter => (
            "Restarter",
            "Once in each sphere, you get up by yourself.",
            &[1200],
            1.0,
        ),
    };
    Gear {
        name,
        blurb,
        prices,
        gain,
    }
}

/// Seconds to change weapons.
pub(crate) const SWAP_TIME: f32 = 0.3;
/// The part of a full reserve that a piece of salvage gives, and that a kill does.
pub(crate) const AMMUNITION_FOUND: (f32, f32) = (0.25, 0.06);
/// Metres a second at which a grenade leaves, and the metres that its blast reaches.
pub(crate) const GRENADE: (f32, f32) = (36.0, 6.0);
/// A single shot of this much damage knocks down all but the heavy and the boss, for this many seconds.
pub(crate) const STAGGER: (f32, f32) = (40.0, 1.2);

/// A blow's damage, and what each metre a second of closing speed adds.
pub(crate) const MELEE_DAMAGE: (f32, f32) = (45.0, 3.0);
/// Metres that it reaches, and the cosine of the angle from the aim within which it lands.
pub const MELEE_REACH: (f32, f32) = (3.0, 0.4);
/// Seconds from a blow to the next blow or shot.
pub(crate) const MELEE_TIME: f32 = 0.6;
