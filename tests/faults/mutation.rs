//! A seeded mutation fuzzer. It does not see coverage; instead, inputs that were accepted join the
//! corpus, so that it wanders away from its samples without only ever hitting the first error.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    time::{Duration, Instant},
};

use super::setting;

const LONGEST: usize = 20_000;
const LARGEST_CORPUS: usize = 2000;
const AWKWARD: [&str; 40] = [
    "",
    " ",
    "\n",
    "\r\n",
    "\t",
    "\0",
    "\"",
    "'",
    "\\",
    "(",
    ")",
    "[",
    "]",
    "{",
    "}",
    "$",
    "${",
    ".",
    ",",
    ":",
    "- ",
    "&a ",
    "*a",
    "%",
    "%ff",
    "[]",
    "é",
    "İ",
    "注",
    "🦀",
    "\u{feff}",
    "null",
    "0",
    "-1",
    "1e999",
    "9223372036854775807",
    "-9223372036854775808",
    "18446744073709551616",
    "\\u",
    "!",
];

/// SplitMix64.
pub struct Dice(pub u64);

impl Dice {
    pub fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ (mixed >> 31)) % bound as u64) as usize
    }

    /// The text around and in a short stretch of it.
    fn cut<'a>(&mut self, text: &'a str) -> [&'a str; 3] {
        let boundary = |at: usize| (0..=at).rfind(|at| text.is_char_boundary(*at)).unwrap_or(0);
        let start = boundary(self.below(text.len() + 1));
        let longest = 1 << self.below(7);
        let end = boundary(start + self.below(longest));
        [&text[..start], &text[start..end], &text[end..]]
    }

    fn mutate(&mut self, text: &str, corpus: &[String]) -> String {
        let [before, part, after] = self.cut(text);
        let new = match self.below(8) {
            0..=2 => AWKWARD[self.below(AWKWARD.len())].to_owned(),
            3 => char::from(self.below(128) as u8).to_string(),
            4 => part.repeat(1 << self.below(11)),
            _ => {
                let other = &corpus[self.below(corpus.len())];
                self.cut(other)[1].to_owned()
            }
        };
        [before, &new, after].concat()
    }
}

/// Tries this many inputs, and goes on for `FUZZ_SECONDS`. The target says whether it accepted one.
pub fn fuzz(name: &str, inputs: usize, mut corpus: Vec<String>, target: impl Fn(&str) -> bool) {
    let (mut dice, samples) = (Dice(setting("FUZZ_SEED", 1)), corpus.len());
    let end = Instant::now() + Duration::from_secs(setting("FUZZ_SECONDS", 0));
    let (mut tried, mut accepted, mut slowest) = (0, 0, Duration::ZERO);
    while tried < inputs || Instant::now() < end {
        let pool = [samples, corpus.len()][dice.below(2)];
        let parent = corpus[dice.below(pool)].clone();
        let input = (0..=dice.below(3)).fold(parent, |text, _| dice.mutate(&text, &corpus));
        if input.len() > LONGEST {
            continue;
        }
        let started = Instant::now();
        let outcome = catch_unwind(AssertUnwindSafe(|| target(&input)));
        (tried, slowest) = (tried + 1, slowest.max(started.elapsed()));
        if outcome.unwrap_or_else(|_| panic!("input {tried} broke {name}: {input:?}")) {
            accepted += 1;
            corpus.push(input);
            if corpus.len() > LARGEST_CORPUS {
                corpus.swap_remove(samples + dice.below(LARGEST_CORPUS - samples));
            }
        }
    }
    assert!(0 < accepted && accepted < tried, "{accepted} of {tried} were accepted");
    println!("{name}: {tried} inputs, {accepted} accepted, the slowest in {slowest:.0?}");
}
