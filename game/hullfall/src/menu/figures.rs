//! The figures that the shop compares: a weapon's with another's, and an upgrade's next level with its last.

use hullfall_sim::PlayerId;
use hullfall_sim::heist::{Interaction, Loadout, LootKind, TaskKind, Upgrade, Weapon, WeaponState};
use hullfall_sim::tuning::{upgrade_stats, weapon_stats};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Better {
    Higher,
    Lower,
}

/// One figure of what is on offer, and of what it is compared with. A figure that does not apply is `None`.
#[derive(Debug)]
pub(super) struct Comparison {
    pub(super) name: String,
    /// The text that follows the number.
    unit: &'static str,
    better: Better,
    pub(super) offered: Option<f32>,
    pub(super) baseline: Option<f32>,
    /// The greatest figure of anything of the kind, which fills a bar.
    pub(super) max: f32,
}

impl Comparison {
    /// Formats a figure. Only a small one has a decimal.
    pub(super) fn format(&self, figure: Option<f32>) -> String {
        match figure {
            None => "arc".to_owned(),
            Some(small) if small < 10.0 && small.fract() != 0.0 => {
                format!("{small:.1}{}", self.unit)
            }
            Some(figure) => format!("{figure:.0}{}", self.unit),
        }
    }

    /// Returns whether the offer is better, unless the two are equal or cannot be compared.
    pub(super) fn is_better(&self) -> Option<bool> {
        let difference = self.offered? - self.baseline?;
        (difference != 0.0).then_some((difference > 0.0) == (self.better == Better::Higher))
    }
}

/// A way to measure things of type `T`.
struct Measure<'a, T> {
    name: &'a str,
    unit: &'static str,
    better: Better,
    figure: &'a dyn Fn(T) -> Option<f32>,
}

impl<T: Copy> Measure<'_, T> {
    fn compare(&self, offered: T, baseline: T, all: &[T]) -> Comparison {
        let figures = all.iter().filter_map(|&thing| (self.figure)(thing));
        Comparison {
            name: self.name.to_owned(),
            unit: self.unit,
            better: self.better,
            offered: (self.figure)(offered),
            baseline: (self.figure)(baseline),
            max: figures.fold(0.0, f32::max),
        }
    }
}

/// Returns the damage of a shot if all of it hits.
fn shot_damage(weapon: Weapon) -> f32 {
    let stats = weapon_stats(weapon);
    stats.damage * f32::from(stats.pellets.max(1))
}

pub(super) fn compare_weapons(offered: Weapon, baseline: Weapon) -> Vec<Comparison> {
    use Better::{Higher, Lower};
    let compare = |name, unit, better, figure: &dyn Fn(Weapon) -> Option<f32>| {
        Measure {
            name,
            unit,
            better,
            figure,
        }
        .compare(offered, baseline, &Weapon::ALL)
    };
    let stats = weapon_stats;
    vec![
        compare("Damage a shot", "", Higher, &|weapon| {
            Some(shot_damage(weapon))
        }),
        compare("Damage a second", "", Higher, &|weapon| {
            Some(shot_damage(weapon) / stats(weapon).interval)
        }),
        // A grenade's range depends on the field.
        compare("Range", " m", Higher, &|weapon| {
            (stats(weapon).pellets > 0).then_some(stats(weapon).range)
        }),
        compare("Magazine", "", Higher, &|weapon| {
            Some(stats(weapon).magazine.into())
        }),
        compare("Reload", " s", Lower, &|weapon| {
            Some(stats(weapon).reload_time)
        }),
        compare("Heard from", " m", Lower, &|weapon| {
            Some(stats(weapon).noise_radius)
        }),
    ]
}

/// Compares the next level of `upgrade` with the one in `loadout`. At the last level, it compares that with none.
pub(super) fn compare_levels(upgrade: Upgrade, loadout: Loadout) -> Vec<Comparison> {
    let stats = upgrade_stats(upgrade);
    let last = stats.prices.len() as u8;
    let (offered, baseline) = match loadout.level(upgrade) {
        level if level == last => (last, 0),
        level => (level + 1, level),
    };
    let compare = |name: &str, unit, better, figure: &dyn Fn(u8) -> Option<f32>| {
        Measure {
            name,
            unit,
            better,
            figure,
        }
        .compare(offered, baseline, &[0, last])
    };
    let multiplier = |level: u8| 1.0 + stats.gain * f32::from(level);
    let reserve = |weapon: Weapon| {
        let name = format!("{} reserve", weapon_stats(weapon).name);
        compare(&name, "", Better::Higher, &|level| {
            let (_, reserve) =
                WeaponState::new(loadout.upgraded(upgrade, level)).ammunition(weapon);
            Some(reserve.into())
        })
    };
    let hold_time = |name, interaction: Interaction| {
        compare(name, " s", Better::Lower, &|level| {
            Some(interaction.hold_seconds()? / multiplier(level))
        })
    };
    match upgrade {
        Upgrade::Plating => vec![compare(
            "Fire you can take",
            "%",
            Better::Higher,
            &|level| Some(multiplier(level) * 100.0),
        )],
        Upgrade::Bandolier => Weapon::ALL
            .into_iter()
            .filter(|&weapon| loadout.has(weapon))
            .map(reserve)
            .collect(),
        Upgrade::Picks => vec![
            hold_time(
                "Crack a strongbox",
                Interaction::Take(LootKind::Strongbox, 0),
            ),
            hold_time(
                "Hack a transmitter",
                Interaction::Work(TaskKind::Transmitter),
            ),
            hold_time("Revive a friend", Interaction::Revive(PlayerId::FIRST)),
        ],
        Upgrade::Restarter => vec![compare("Restarts a sphere", "", Better::Higher, &|level| {
            Some(level.into())
        })],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn summary(comparison: &Comparison) -> (String, String, Option<bool>) {
        let [offered, baseline] =
            [comparison.offered, comparison.baseline].map(|figure| comparison.format(figure));
        (offered, baseline, comparison.is_better())
    }

    #[test]
    fn a_scattergun_hits_harder_than_a_carbine_and_is_worse_for_being_louder() {
        let figures = compare_weapons(Weapon::Scattergun, Weapon::Carbine);
        // Nine pellets do 12 each.
        assert_eq!(
            summary(&figures[0]),
            ("108".into(), "10".into(), Some(true))
        );
        assert_eq!(
            summary(&figures[5]),
            ("80 m".into(), "60 m".into(), Some(false))
        );
        let range = &compare_weapons(Weapon::Lobber, Weapon::Carbine)[2];
        assert_eq!(summary(range), ("arc".into(), "150 m".into(), None));
    }

    #[test]
    fn the_second_level_of_picks_cracks_a_four_second_strongbox_half_as_fast_again() {
        let loadout = Loadout::default().upgraded(Upgrade::Picks, 1);
        let cracking = &compare_levels(Upgrade::Picks, loadout)[0];
        assert_eq!(
            summary(cracking),
            ("2.7 s".into(), "3.2 s".into(), Some(true))
        );
    }
}
