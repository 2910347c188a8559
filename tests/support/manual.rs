//! Runs the examples of a page of the manual.

use std::fs;

use super::Project;

impl Project {
    /// Writes each block whose heading names a file (`yaml policy.yaml`), and runs each
    /// `$ contract-cli` line. What the page shows below a command must be printed, in that order.
    pub fn follow(&self, page: &str) {
        let text = fs::read_to_string(Self::repository().join(page)).unwrap();
        let mut commands = 0;
        for block in text.split("```").skip(1).step_by(2) {
            let (heading, body) = block.split_once('\n').unwrap();
            if let Some((_, file)) = heading.split_once(' ') {
                self.write(file, body);
            }
            for example in body.replace("\\\n", "").split("$ contract-cli ").skip(1) {
                let (command, shown) = example.split_once('\n').unwrap();
                self.check(command, shown);
                commands += 1;
            }
        }
        assert!(commands > 0, "{page} has no examples");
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
