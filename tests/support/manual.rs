//! Reads the examples of a page of the manual, and runs them.

use std::fs;

use super::Project;

/// A fenced block. Its heading may name a file after the language: `yaml policy.yaml`.
pub struct Block {
    pub language: String,
    pub file: Option<String>,
    pub body: String,
}

/// A file of this repository.
pub fn read(file: &str) -> String {
    fs::read_to_string(Project::repository().join(file)).unwrap()
}

pub fn blocks(page: &str) -> Vec<Block> {
    let block = |text: &str| {
        let (heading, body) = text.split_once('\n').unwrap();
        let mut words = heading.splitn(2, ' ').map(str::to_owned);
        Block { language: words.next().unwrap(), file: words.next(), body: body.to_owned() }
    };
    page.split("```").skip(1).step_by(2).map(block).collect()
}

/// The bodies of a file's blocks in one language.
pub fn samples(file: &str, language: &str) -> Vec<String> {
    let found = blocks(&read(file)).into_iter().filter(|block| block.language == language);
    let found = Vec::from_iter(found.map(|block| block.body));
    assert!(!found.is_empty(), "{file} has no {language}");
    found
}

impl Block {
    /// Each `$ ` line, with what is shown below it.
    pub fn commands(&self) -> Vec<(String, String)> {
        let mut commands = Vec::<(String, String)>::new();
        for line in self.body.replace("\\\n", "").lines() {
            match (line.strip_prefix("$ "), commands.last_mut()) {
                (Some(command), _) => commands.push((command.to_owned(), String::new())),
                (None, Some((_, shown))) => shown.extend([line, "\n"]),
                (None, None) => {}
            }
        }
        commands
    }
}

impl Project {
    /// Goes through a page: writes each block that names a file, and gives `check` the arguments of
    /// each `contract-cli` line, with what is shown below it.
    pub fn walk(&self, page: &str, mut check: impl FnMut(&str, &str)) {
        let mut commands = 0;
        for block in blocks(page) {
            block.file.iter().for_each(|file| _ = self.write(file, &block.body));
            for (line, shown) in block.commands() {
                check(line.split_once("contract-cli ").unwrap().1, &shown);
                commands += 1;
            }
        }
        assert!(commands > 0, "the page has no examples");
    }

    /// Walks a file. What it shows below a command must be printed, in that order.
    pub fn follow(&self, file: &str) {
        self.walk(&read(file), |arguments, shown| self.check(arguments, shown));
    }

    fn check(&self, command: &str, shown: &str) {
        let (arguments, file) = command.split_once(" > ").unwrap_or((command, ""));
        let run = self.run(arguments);
        if !file.is_empty() {
            self.write(file, &run.stdout);
        }
        if shown.trim().is_empty() {
            run.exits(0);
        }
        let printed = format!("{}{}", run.stderr, run.stdout);
        let mut rest = printed.as_str();
        for line in shown.lines().map(|line| line.trim_end_matches('…')) {
            let found = rest.split_once(line);
            rest =
                found.unwrap_or_else(|| panic!("`{command}` did not print {line:?}:\n{printed}")).1;
        }
    }
}
