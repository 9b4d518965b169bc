//! Weapons and upgrades, and what they cost.

use crate::heist::{Upgrade, Weapon};

/// The tuning of one weapon.
#[derive(Clone, Copy, Debug)]
pub struct WeaponStats {
    /// The name that the shop and the HUD show.
    pub name: &'static str,
    /// One line for the shop.
    pub description: &'static str,
    /// The price in credits. Every player owns the weapons that cost nothing.
    pub price: u32,
    /// The damage of each pellet, or at the centre of a grenade's explosion.
    pub damage: f32,
    /// The number of hitscan rays in one shot. A weapon with none fires a grenade.
    pub pellets: u8,
    /// The largest angle in degrees between a pellet and the aim.
    pub spread: f32,
    /// Metres that a pellet reaches.
    pub range: f32,
    /// Whether a pellet goes on through the enemies that it hits.
    pub pierces: bool,
    /// Seconds from one shot to the next.
    pub interval: f32,
    /// Seconds that a reload takes.
    pub reload_time: f32,
    /// Shots in a full magazine.
    pub magazine: u8,
    /// Shots in a full reserve, without upgrades.
    pub reserve: u16,
    /// Metres within which enemies hear a shot.
    pub noise_radius: f32,
}

/// Returns the tuning of `weapon`.
pub const fn weapon_stats(weapon: Weapon) -> WeaponStats {
    const CARBINE: WeaponStats = WeaponStats {
        name: "Carbine",
        description: "Quick and true. It never quite runs dry.",
        price: 0,
        damage: 10.0,
        pellets: 1,
        spread: 0.7,
        range: 150.0,
        pierces: false,
        interval: 0.115,
        reload_time: 1.4,
        magazine: 32,
        reserve: 192,
        noise_radius: 60.0,
    };
    match weapon {
        Weapon::Carbine => CARBINE,
        Weapon::Lobber => WeaponStats {
            name: "Lobber",
            description: "Grenades that curve in the field.",
            damage: 90.0,
            pellets: 0,
            interval: 0.75,
            reload_time: 2.0,
            magazine: 4,
            reserve: 16,
            noise_radius: 20.0,
            ..CARBINE
        },
        Weapon::Scattergun => WeaponStats {
            name: "Scattergun",
            description: "Nine pellets. Clears a room, and knocks down what it does not kill.",
            price: 500,
            damage: 12.0,
            pellets: 9,
            spread: 5.0,
            range: 40.0,
            interval: 0.7,
            reload_time: 1.8,
            magazine: 6,
            reserve: 36,
            noise_radius: 80.0,
            ..CARBINE
        },
        Weapon::Lance => WeaponStats {
            name: "Lance",
            description: "One beam across half a sphere, through everything in line.",
            price: 1400,
            damage: 150.0,
            spread: 0.0,
            range: 500.0,
            pierces: true,
            interval: 1.2,
            reload_time: 2.2,
            magazine: 3,
            reserve: 18,
            noise_radius: 110.0,
            ..CARBINE
        },
    }
}

/// The tuning of one upgrade.
#[derive(Clone, Copy, Debug)]
pub struct UpgradeStats {
    /// The name that the shop shows.
    pub name: &'static str,
    /// One line for the shop.
    pub description: &'static str,
    /// The price in credits of each level.
    pub prices: &'static [u32],
    /// What each level adds, as a fraction of the base value.
    pub gain: f32,
}

/// Returns the tuning of `upgrade`.
pub const fn upgrade_stats(upgrade: Upgrade) -> UpgradeStats {
    match upgrade {
        Upgrade::Plating => UpgradeStats {
            name: "Plating",
            description: "Each level lets you take 15% more fire.",
            prices: &[350, 900, 2000],
            gain: 0.15,
        },
        Upgrade::Bandolier => UpgradeStats {
            name: "Bandolier",
            description: "Each level carries 30% more ammunition.",
            prices: &[200, 500, 1100],
            gain: 0.3,
        },
        Upgrade::Picks => UpgradeStats {
            name: "Picks",
            description: "Each level cracks, hacks and revives 25% faster.",
            prices: &[250, 650, 1400],
            gain: 0.25,
        },
        Upgrade::Restarter => UpgradeStats {
            name: "Restarter",
            description: "Once in each sphere, you get up by yourself.",
            prices: &[1200],
            gain: 1.0,
        },
    }
}

/// Seconds that changing weapons takes.
pub(crate) const SWAP_TIME: f32 = 0.3;
/// The fraction of a full reserve of ammunition that comes with each piece of pocketed loot.
pub(crate) const AMMO_PER_LOOT: f32 = 0.25;
/// The fraction of a full reserve of ammunition that each kill gives.
pub(crate) const AMMO_PER_KILL: f32 = 0.06;

/// Metres a second at which a grenade leaves the lobber.
pub(crate) const GRENADE_SPEED: f32 = 36.0;
/// Metres that a grenade's explosion reaches.
pub(crate) const GRENADE_RADIUS: f32 = 6.0;

/// The damage at which a single hit knocks down a crawler, a drone or a trooper.
pub(crate) const STAGGER_DAMAGE: f32 = 40.0;
/// Seconds for which such a hit knocks it down.
pub(crate) const STAGGER_TIME: f32 = 1.2;

/// The damage of a melee attack from a standstill.
pub(crate) const MELEE_DAMAGE: f32 = 45.0;
/// The damage that each metre a second toward the enemy adds to a melee attack.
pub(crate) const MELEE_DAMAGE_PER_SPEED: f32 = 3.0;
/// Metres that a melee attack reaches.
pub const MELEE_REACH: f32 = 3.0;
/// The cosine of the angle from the aim within which a melee attack hits.
pub(crate) const MELEE_CONE_COS: f32 = 0.4;
/// Seconds from a melee attack or a throw to the next attack.
pub(crate) const MELEE_TIME: f32 = 0.6;
