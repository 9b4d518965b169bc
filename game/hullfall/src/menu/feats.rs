//! Chooses the feats that each player is remembered for at the end of a run.
//!
//! A player's feats are ranked by how near each comes to the crew's best, so everyone has something to show.

use super::crew::Member;
use crate::ui::{Icon, wording};

/// The shortest fall that is a feat, in metres. A jump is not.
const MIN_FALL: f32 = 10.0;
/// The lowest speed that is a feat, in metres a second. A sprint is not.
const MIN_SPEED: f32 = 15.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum FeatKind {
    Revives,
    Kills,
    BestFind,
    LongestFall,
    TopSpeed,
    /// The number of spheres that the player got out of without ever being downed.
    Unscathed,
    TimesDown,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Feat {
    pub(super) kind: FeatKind,
    amount: u32,
    /// Whether the player has outdone every teammate. A player alone has not.
    pub(super) is_crew_best: bool,
}

impl FeatKind {
    /// Every kind, in the order in which equal feats are shown.
    const ALL: [Self; 7] = [
        Self::Revives,
        Self::Kills,
        Self::BestFind,
        Self::LongestFall,
        Self::TopSpeed,
        Self::Unscathed,
        Self::TimesDown,
    ];

    fn amount(self, member: &Member<'_>) -> u32 {
        let record = &member.record;
        let from = |least: f32, figure: f32| {
            if figure < least {
                0
            } else {
                figure.round() as u32
            }
        };
        match self {
            Self::Revives => record.revives,
            Self::Kills => member.status.kills.into(),
            Self::BestFind => record.best_find,
            Self::LongestFall => from(MIN_FALL, record.longest_fall),
            Self::TopSpeed => from(MIN_SPEED, record.top_speed),
            Self::Unscathed if record.times_down == 0 => member.status.spheres.into(),
            Self::Unscathed => 0,
            Self::TimesDown => record.times_down,
        }
    }

    pub(super) fn title(self) -> &'static str {
        match self {
            Self::Revives => "Medic",
            Self::Kills => "Gunhand",
            Self::BestFind => "Magpie",
            Self::LongestFall => "Skydiver",
            Self::TopSpeed => "Meteor",
            Self::Unscathed => "Unscathed",
            Self::TimesDown => "Floored",
        }
    }

    pub(super) fn icon(self) -> Icon {
        match self {
            Self::Revives => Icon::Plus,
            Self::Kills => Icon::Skull,
            Self::BestFind => Icon::Gem,
            Self::LongestFall => Icon::Directional,
            Self::TopSpeed => Icon::Bolt,
            Self::Unscathed => Icon::Check,
            Self::TimesDown => Icon::Reset,
        }
    }
}

impl Feat {
    pub(super) fn description(&self) -> String {
        let amount = wording::thousands(self.amount.into());
        let plural = if self.amount == 1 { "" } else { "s" };
        match self.kind {
            FeatKind::Revives => format!("{amount} revive{plural}"),
            FeatKind::Kills => format!("{amount} kill{plural}"),
            FeatKind::BestFind => format!("found {amount} cr"),
            FeatKind::LongestFall => format!("fell {amount} m"),
            FeatKind::TopSpeed => format!("hit {amount} m/s"),
            FeatKind::Unscathed => "never downed".to_owned(),
            FeatKind::TimesDown => format!("down {amount} time{plural}"),
        }
    }
}

/// Returns the feats of `member`, with the most remarkable in this `crew` first.
pub(super) fn of(member: &Member<'_>, crew: &[Member<'_>]) -> Vec<Feat> {
    let mut ranked = Vec::new();
    for kind in FeatKind::ALL {
        let amount = kind.amount(member);
        let teammates = crew.iter().filter(|other| other.id != member.id);
        let rival = teammates.map(|other| kind.amount(other)).max();
        let is_boast = kind != FeatKind::TimesDown;
        let feat = Feat {
            kind,
            amount,
            is_crew_best: is_boast && rival.is_some_and(|rival| amount > rival),
        };
        let share_of_best = amount as f32 / amount.max(rival.unwrap_or_default()) as f32;
        if amount > 0 {
            let rank = if is_boast {
                share_of_best + f32::from(feat.is_crew_best)
            } else {
                0.0
            };
            ranked.push((rank, feat));
        }
    }
    ranked.sort_by(|(a, _), (b, _)| b.total_cmp(a));
    ranked.into_iter().map(|(_, feat)| feat).collect()
}

#[cfg(test)]
mod tests {
    use hullfall_sim::PlayerId;
    use hullfall_sim::heist::PlayerStatus;

    use super::*;
    use crate::session::PlayerRecord;

    #[test]
    fn a_player_is_known_for_what_they_lead_in_and_else_for_what_they_come_nearest_in() {
        let figures = [(20, 30.0), (2, 60.0), (5, 54.0)];
        let member = |(id, (kills, top_speed))| Member {
            id,
            name: "",
            status: PlayerStatus {
                kills,
                ..PlayerStatus::default()
            },
            record: PlayerRecord {
                top_speed,
                longest_fall: 3.0,
                ..PlayerRecord::default()
            },
        };
        let crew = Vec::from_iter(PlayerId::all().zip(figures).map(member));
        let summary = |index: usize| {
            let describe = |feat: Feat| (feat.description(), feat.is_crew_best);
            Vec::from_iter(of(&crew[index], &crew).into_iter().map(describe))
        };
        assert_eq!(
            summary(0),
            [("20 kills".into(), true), ("hit 30 m/s".into(), false)]
        );
        assert_eq!(
            summary(1),
            [("hit 60 m/s".into(), true), ("2 kills".into(), false)]
        );
        assert_eq!(
            summary(2),
            [("hit 54 m/s".into(), false), ("5 kills".into(), false)]
        );
    }
}
