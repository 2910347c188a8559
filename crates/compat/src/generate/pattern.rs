use std::sync::LazyLock;

use rand::{Rng, seq::IndexedRandom};
use regex::Regex;
use regex_syntax::hir::{Class, Hir, HirKind};

use super::Draw;

/// How many pieces of a pattern may be written out for one string.
const MAX_PIECES: usize = 200_000;

impl Draw {
    /// A string that is likely to match, with about `stretch` optional repetitions in it.
    pub(crate) fn matching(&mut self, pattern: &str, mut stretch: usize) -> Option<String> {
        static LOOK_AROUND: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"\(\?<?[=!](?:\\.|[^()\\]|\((?:\\.|[^()\\])*\))*\)").expect("it is valid")
        });
        let parsed = regex_syntax::parse(&LOOK_AROUND.replace_all(pattern, "")).ok()?;
        let (mut text, mut pieces) = (String::new(), MAX_PIECES);
        let written = self.write(&parsed, &mut stretch, &mut pieces, &mut text);
        self.steps += (MAX_PIECES - pieces) / 100;
        written.map(|()| text)
    }

    fn write(
        &mut self,
        piece: &Hir,
        stretch: &mut usize,
        left: &mut usize,
        text: &mut String,
    ) -> Option<()> {
        *left = left.checked_sub(1)?;
        match piece.kind() {
            HirKind::Empty | HirKind::Look(_) => {}
            HirKind::Literal(literal) => text.push_str(str::from_utf8(&literal.0).ok()?),
            HirKind::Class(class) => text.push(self.character(class)?),
            HirKind::Capture(group) => self.write(&group.sub, stretch, left, text)?,
            HirKind::Concat(pieces) => {
                pieces.iter().try_for_each(|piece| self.write(piece, stretch, left, text))?;
            }
            HirKind::Alternation(pieces) => {
                let piece = pieces.choose(&mut self.random)?;
                self.write(piece, stretch, left, text)?;
            }
            HirKind::Repetition(repeated) => {
                let room = repeated.max.map_or(usize::MAX, |most| (most - repeated.min) as usize);
                let extra = if self.random.random_ratio(3, 4) { room.min(*stretch) } else { 0 };
                *stretch -= extra;
                for _ in 0..repeated.min as usize + extra {
                    self.write(&repeated.sub, stretch, left, text)?;
                }
            }
        }
        Some(())
    }

    /// Prefers ASCII, on which the dialects of regular expressions agree.
    fn character(&mut self, class: &Class) -> Option<char> {
        let Class::Unicode(class) = class else { return None };
        let ranges = class.ranges().iter().take_while(|range| range.start().is_ascii());
        let printable = ranges.flat_map(|range| range.start().max(' ')..=range.end().min('~'));
        let (mut plain, other): (Vec<_>, Vec<_>) = printable.partition(char::is_ascii_alphanumeric);
        if plain.is_empty() || self.random.random_ratio(1, 4) {
            plain.extend(other);
        }
        plain.choose(&mut self.random).copied().or_else(|| Some(class.ranges().first()?.start()))
    }
}
