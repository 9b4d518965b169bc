//! Combat: weapons, hitscan and melee attacks, projectiles, explosions, and damage to enemies.

mod attacks;
mod damage;
mod explosion;
mod loadout;
mod projectile;
mod weapons;

pub use self::damage::HitResult;
pub(super) use self::damage::Impact;
pub use self::explosion::ExplosionKind;
pub use self::loadout::{Loadout, Purchase, Upgrade};
pub(super) use self::projectile::LiveProjectile;
pub use self::projectile::{Projectile, ProjectileKind};
pub use self::weapons::{Hands, Weapon, WeaponState};
