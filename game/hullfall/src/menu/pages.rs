//! What is on each page.

use hullfall_profile::Ware;
use hullfall_sim::heist::{Choice, Condition, Outcome, Phase, Purpose, Upgrade, Weapon};
use hullfall_sim::tuning::{self, gear, gun};

use super::acts::Act;
use super::dials::Dial;
use super::{Desk, Page};
use crate::controls::{BINDINGS, Device, label};
use crate::wording;

/// Characters of a name in the crew's table.
const NAME_WIDTH: usize = 16;

pub(super) struct Row {
    pub(super) label: String,
    /// At its right.
    pub(super) value: String,
    /// Shown while it is chosen.
    pub(super) hint: String,
    pub(super) act: Act,
}

fn row(label: &str, act: Act, hint: &str) -> Row {
    Row {
        label: label.into(),
        value: String::new(),
        hint: hint.into(),
        act,
    }
}

/// The end of `text`, which is being typed, in at most `letters`.
fn field(text: &str, letters: usize) -> String {
    text.chars()
        .skip(text.chars().count().saturating_sub(letters))
        .chain(['_'])
        .collect()
}

/// `name` in at most `width` characters. It keeps its end, where the number that tells namesakes apart is.
fn abridged(name: &str, width: usize) -> String {
    const KEPT_AT_END: usize = 2;
    let letters = Vec::from_iter(name.chars());
    if letters.len() <= width {
        return name.to_owned();
    }
    let (start, end) = (
        &letters[..width - KEPT_AT_END - 1],
        &letters[letters.len() - KEPT_AT_END..],
    );
    String::from_iter(start.iter().chain(&['~']).chain(end))
}

impl Desk<'_, '_> {
    fn dials(&self, dials: &[Dial]) -> Vec<Row> {
        let read = |&dial: &Dial| {
            let (name, value, hint) = dial.read(self.saves.settings());
            Row {
                value: format!("< {value:^6} >"),
                ..row(name, Act::Turn(dial), hint)
            }
        };
        dials.iter().map(read).collect()
    }

    fn wares(&self) -> Vec<Row> {
        let stash = self.saves.stash();
        let weapons = Weapon::ALL.map(|weapon| {
            (
                Ware::Weapon(weapon),
                gun(weapon).name.to_owned(),
                gun(weapon).blurb,
            )
        });
        let upgrades = Upgrade::ALL.map(|upgrade| {
            let name = format!(
                "{} {}/{}",
                gear(upgrade).name,
                stash.loadout().level(upgrade),
                gear(upgrade).prices.len()
            );
            (Ware::Upgrade(upgrade), name, gear(upgrade).blurb)
        });
        let offer = |(ware, name, blurb): (Ware, String, &str)| Row {
            value: stash
                .price(ware)
                .map_or("owned".into(), |price| format!("{price} cr")),
            ..row(&name, Act::Buy(ware), blurb)
        };
        weapons.into_iter().chain(upgrades).map(offer).collect()
    }

    fn bindings(&self) -> Vec<Row> {
        let bound = |binding: &'static crate::controls::Binding| {
            let [key, button] =
                [Device::Keys, Device::Pad].map(|device| match self.menu.rebinding {
                    Some(waiting) if waiting == (binding, device) => "press...",
                    _ => label(binding.input(self.saves.settings(), device)),
                });
            let hint = "Press left and then a key, or right and then a gamepad's button. Whatever had it gets this one's.";
            Row {
                value: format!("{key:>8} {button:>8}"),
                ..row(binding.meaning, Act::Rebind(binding), hint)
            }
        };
        BINDINGS
            .iter()
            .map(bound)
            .chain([row("Back to the usual ones", Act::UsualBindings, "")])
            .collect()
    }

    fn bridge(&self) -> Vec<Option<Row>> {
        let (depth, is_ready) = (
            self.session
                .heist()
                .map_or(0, |outlook| outlook.board.depth),
            self.session
                .standing()
                .is_some_and(|one| one.choice == Choice::GoOn),
        );
        let bonus = format!(
            "Its loot is worth {:.0}% more than the first's, and its threat begins higher.",
            tuning::DEPTH_BONUS * depth as f32 * 100.0
        );
        let go = match (is_ready, depth) {
            (true, _) => row(
                "Not yet",
                Act::Choose(Choice::Undecided),
                "Keep the gate shut.",
            ),
            (false, 0) => row(
                "Drop in",
                Act::Choose(Choice::GoOn),
                "The gate opens when everyone is ready, and closes behind you.",
            ),
            (false, _) => row("Go on", Act::Choose(Choice::GoOn), &bonus),
        };
        let first = match depth {
            0 => row(
                "Shop",
                Act::Open(Page::Shop),
                "Spend what you have carried out.",
            ),
            _ => row(
                "Go home",
                Act::Choose(Choice::Home),
                "End your run here, with all that you have banked.",
            ),
        };
        vec![
            Some(go).filter(|_| self.session.arena().zone() == depth),
            Some(first),
        ]
    }

    pub(super) fn rows(&self) -> Vec<Row> {
        let (session, back) = (&self.session, || row("Back", Act::Back, ""));
        let settings = || {
            row(
                "Settings",
                Act::Open(Page::Settings),
                "Controls, sound, graphics and comfort.",
            )
        };
        let copy = || {
            session.link.hosting().map(|_| {
                row(
                    "Copy the invite",
                    Act::Copy,
                    "Your friends paste it under Join a friend.",
                )
            })
        };
        let leave = |hint: &str| row("Leave to the menu", Act::Title, hint);
        let shop = || Row {
            value: format!("{} cr", self.saves.stash().credits()),
            ..row(
                "Shop",
                Act::Open(Page::Shop),
                "Weapons and upgrades, for what you have carried out.",
            )
        };
        let and_back = |rows: Vec<Row>| rows.into_iter().chain([back()]).collect();
        match self.menu.page() {
            None | Some(Page::Loading) => Vec::new(),
            Some(Page::Title) => vec![
                row(
                    "Heist alone",
                    Act::Heist,
                    "Drop in, scavenge, and get out before the gate closes.",
                ),
                row(
                    "Host a heist",
                    Act::Host,
                    "Up to eight play. You get an invite to pass on.",
                ),
                row(
                    "Join a friend",
                    Act::Open(Page::Join),
                    "With the invite that they have sent you.",
                ),
                row(
                    "Tutorial",
                    Act::Lesson,
                    "New here? Five minutes, and nothing hurts.",
                ),
                shop(),
                row(
                    "Sandbox",
                    Act::Open(Page::Sandbox),
                    "Planets, a foundry and a skatepark, with no clock.",
                ),
                settings(),
                row("Quit", Act::Quit, ""),
            ],
            Some(Page::Join) => and_back(vec![
                Row {
                    value: field(&self.menu.invite, 24),
                    ..row(
                        "Invite",
                        Act::Invite,
                        "Type it or paste it, and press Enter.",
                    )
                },
                row("Paste", Act::Paste, "From the clipboard."),
                row("Join", Act::Invite, ""),
            ]),
            Some(Page::Sandbox) => and_back(
                [
                    (
                        "cosmos",
                        "Small planets of every shape, and stars to collect.",
                    ),
                    ("foundry", "Walls, ceilings, lifts and crates."),
                    ("skatepark", "Ramps, bowls and a loop."),
                    ("spheres", "A chain of 25, with nobody home."),
                    ("islands", "Floating land."),
                ]
                .map(|(name, hint)| {
                    row(
                        &(name[..1].to_uppercase() + &name[1..]),
                        Act::Sandbox(name),
                        hint,
                    )
                })
                .into(),
            ),
            Some(Page::Shop) => and_back(self.wares()),
            Some(Page::Settings) => {
                let name = Row {
                    value: field(
                        self.defaults
                            .name
                            .as_ref()
                            .unwrap_or(&self.saves.settings().name),
                        20,
                    ),
                    ..row(
                        "Name",
                        Act::Name,
                        "What your crew sees you as. Type to change it.",
                    )
                };
                let more = [
                    row(
                        "Comfort",
                        Act::Open(Page::Comfort),
                        "If falling sideways makes you queasy.",
                    ),
                    row("Keys and buttons", Act::Open(Page::Bindings), ""),
                ];
                and_back(
                    self.dials(&Dial::PLAIN)
                        .into_iter()
                        .chain([name])
                        .chain(more)
                        .collect(),
                )
            }
            Some(Page::Comfort) => and_back(self.dials(&Dial::COMFORT)),
            Some(Page::Bindings) => and_back(self.bindings()),
            Some(Page::Pause) => {
                let resume = row(
                    "Resume",
                    Act::Back,
                    if session.link.is_online() {
                        "The game goes on meanwhile."
                    } else {
                        ""
                    },
                );
                let hint = if session.purpose().is_some() {
                    "What you have not carried out is lost."
                } else {
                    ""
                };
                [
                    Some(resume),
                    copy(),
                    Some(settings()),
                    Some(leave(hint)),
                    Some(row("Quit", Act::Quit, hint)),
                ]
                .into_iter()
                .flatten()
                .collect()
            }
            Some(Page::Bridge) => self
                .bridge()
                .into_iter()
                .chain([
                    copy(),
                    Some(settings()),
                    Some(row("Look round", Act::Back, "")),
                    Some(leave("")),
                ])
                .flatten()
                .collect(),
            Some(Page::Results) => {
                let is_over = session
                    .heist()
                    .is_some_and(|outlook| matches!(outlook.board.phase, Phase::Over(_)));
                let may_restart =
                    is_over && (session.link.hosting().is_some() || !session.link.is_online());
                let again = may_restart
                    .then(|| row("Next heist", Act::Again, "New spheres, and a new key."));
                let hint = if session.link.hosting().is_some() {
                    "This ends the game for your guests."
                } else if may_restart {
                    ""
                } else {
                    "Or stay, for the next heist."
                };
                [Some(shop()), again, Some(leave(hint))]
                    .into_iter()
                    .flatten()
                    .collect()
            }
            Some(Page::Trouble) if session.farewell.is_some() => {
                vec![row("Try again", Act::Rejoin, ""), leave("")]
            }
            Some(Page::Trouble) => vec![back()],
        }
    }

    /// The heading, and a line under it.
    pub(super) fn heading(&self, page: Page) -> (&'static str, String) {
        let (session, standing) = (
            &self.session,
            self.session.standing().copied().unwrap_or_default(),
        );
        let (board, contract) = (
            session.heist().map(|outlook| &outlook.board),
            session.arena().contract(),
        );
        let heading = match (page, board.map(|board| (board.phase, board.depth))) {
            (Page::Title, _) => return ("HULLFALL", "Down is wherever you say it is.".into()),
            (Page::Shop, _) => {
                return (
                    "SHOP",
                    format!("You have {} cr.", self.saves.stash().credits()),
                );
            }
            (Page::Bridge, Some((_, depth))) => {
                let (spheres, seed) =
                    contract.map_or((0, 0), |contract| (contract.spheres, contract.seed));
                return (
                    if depth == 0 { "LOBBY" } else { "THE BRIDGE" },
                    format!("Next: sphere {} of {spheres}. Seed {seed}.", depth + 1),
                );
            }
            (Page::Results, _) if session.purpose() == Some(Purpose::Lesson) => {
                return ("READY", "That was practice: its loot stays here.".into());
            }
            (Page::Results, phase) => {
                let heading = match phase {
                    Some((Phase::Over(Outcome::Won), _)) => "CHAIN CLEARED",
                    Some((Phase::Over(Outcome::Lost), _)) => "HEIST LOST",
                    _ => "HOME",
                };
                return (
                    heading,
                    format!(
                        "You banked {} cr, and lost {}.",
                        standing.banked, standing.lost
                    ),
                );
            }
            (Page::Join, _) => "JOIN",
            (Page::Sandbox, _) => "SANDBOX",
            (Page::Settings, _) => "SETTINGS",
            (Page::Comfort, _) => "COMFORT",
            (Page::Bindings, _) => "CONTROLS",
            (Page::Pause | Page::Bridge, _) => "PAUSED",
            (Page::Loading, _) => "ONE MOMENT",
            (Page::Trouble, _) => "TROUBLE",
        };
        (heading, String::new())
    }

    /// The crew as a table, its first line the heads, for the pages that show it.
    pub(super) fn crew(&self, page: Page) -> Option<Vec<String>> {
        let board = &self
            .session
            .heist()
            .filter(|_| matches!(page, Page::Bridge | Page::Results))?
            .board;
        let line = |[name, banked, lost, kills, state]: [&str; 5]| {
            format!("{name:<NAME_WIDTH$}{banked:>7}{lost:>6}{kills:>6}  {state:<19}")
        };
        let lines = board.crew.iter().map(|&(id, one)| {
            let state = match (one.condition, one.choice) {
                (Condition::Up, Choice::Home) => "went home",
                (Condition::Up, _) if page == Page::Results => {
                    if one.is_out {
                        "got out"
                    } else {
                        "still playing"
                    }
                }
                (Condition::Up, Choice::GoOn) => "ready",
                (Condition::Up, _) => "deciding",
                (other, _) => wording::condition(other),
            };
            line([
                &abridged(self.session.name(id), NAME_WIDTH),
                &one.banked.to_string(),
                &one.lost.to_string(),
                &one.kills.to_string(),
                state,
            ])
        });
        Some(
            [line(["CREW", "BANKED", "LOST", "KILLS", ""])]
                .into_iter()
                .chain(lines)
                .collect(),
        )
    }
}
