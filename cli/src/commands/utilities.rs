//! Commands that need neither a broker nor files.

use clap::CommandFactory;
use clap_complete::Shell;
use serde_json::json;
use uuid::Uuid;

use crate::{
    Arguments, Context,
    failure::{Answer, Result},
};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Print a new UUID, for create-or-update-webhook
    GenerateUuid,
    /// Print a script that completes commands and flags in a shell
    Completions {
        /// The shell that will read it
        shell: Shell,
    },
    /// Print the version of this program
    #[command(hide = true)]
    Version,
}

impl Command {
    pub fn run(self, Context { printer, .. }: &Context) -> Result {
        let print = |text: &str| printer.answer(&text, || text);
        match self {
            Self::GenerateUuid => {
                let uuid = Uuid::new_v4().to_string();
                printer.answer(&json!({"uuid": uuid}), || &uuid);
            }
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(
                    shell,
                    &mut Arguments::command(),
                    "contract-cli",
                    &mut script,
                );
                print(&String::from_utf8_lossy(&script));
            }
            Self::Version => print(env!("CARGO_PKG_VERSION")),
        }
        Ok(Answer::Yes)
    }
}
