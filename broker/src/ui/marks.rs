//! Every state as a word and a tone. The stylesheet gives each tone a colour and an icon.

use contract_model::{
    api::{
        Level,
        deliveries::{CommitState, DeliveryState},
    },
    gate::{Assessment, Method, Outcome, State, Verdict},
    registry::Status,
};

use super::Ui;

#[derive(Clone, Copy)]
pub struct Mark {
    pub tone: &'static str,
    pub word: &'static str,
}

impl Mark {
    pub const fn good(word: &'static str) -> Self {
        Self { tone: "good", word }
    }

    pub const fn bad(word: &'static str) -> Self {
        Self { tone: "bad", word }
    }

    pub const fn open(word: &'static str) -> Self {
        Self { tone: "open", word }
    }

    pub const fn soon(word: &'static str) -> Self {
        Self { tone: "soon", word }
    }

    pub const fn waiting(word: &'static str) -> Self {
        Self { tone: "waiting", word }
    }

    pub const fn quiet(word: &'static str) -> Self {
        Self { tone: "quiet", word }
    }
}

pub trait Marked {
    fn mark(&self) -> Mark;
}

impl Ui {
    pub fn mark(&self, state: impl Marked) -> Mark {
        state.mark()
    }
}

impl<T: Marked> Marked for &T {
    fn mark(&self) -> Mark {
        T::mark(self)
    }
}

impl Marked for Mark {
    fn mark(&self) -> Mark {
        *self
    }
}

impl Marked for Verdict {
    fn mark(&self) -> Mark {
        match self {
            Self::Yes => Mark::good("Yes"),
            Self::No => Mark::bad("No"),
            Self::Unknown => Mark::open("Unknown"),
        }
    }
}

impl Marked for Assessment {
    fn mark(&self) -> Mark {
        let is_static = self.run.is_some_and(|run| run.method == Method::Static);
        match (self.verdict, self.state) {
            (Verdict::Yes, _) if is_static => Mark::good("Passed statically"),
            (Verdict::Yes, _) => Mark::good("Passed"),
            (Verdict::No, _) => Mark::bad("Failed"),
            (_, State::Stale) => Mark::open("Stale"),
            (_, State::OutsideScope) => Mark::open("Incomplete"),
            (_, State::Unavailable) => Mark::open("Unusable"),
            _ => Mark::open("Unverified"),
        }
    }
}

impl Marked for Outcome {
    fn mark(&self) -> Mark {
        match self {
            Self::Passed => Mark::good("Passed"),
            Self::Failed => Mark::bad("Failed"),
            Self::Partial => Mark::open("Incomplete"),
            Self::Unreadable => Mark::open("Unusable"),
        }
    }
}

impl Marked for Level {
    fn mark(&self) -> Mark {
        match self {
            Self::Error => Mark::bad("Blocks"),
            Self::Warning => Mark::open("Warning"),
            Self::Info | Self::Success => Mark::quiet("Note"),
        }
    }
}

impl Marked for Status {
    fn mark(&self) -> Mark {
        match self {
            Self::Pending => Mark::waiting("Pending"),
            Self::Active => Mark::good("Active"),
            Self::Deprecated => Mark::soon("Deprecated"),
            Self::Retired => Mark::quiet("Retired"),
        }
    }
}

impl Marked for contract_compat::Verdict {
    fn mark(&self) -> Mark {
        match self {
            Self::Compatible => Mark::good("Compatible"),
            Self::Breaking => Mark::bad("Breaking"),
            Self::Undecided => Mark::open("Undecided"),
        }
    }
}

impl Marked for DeliveryState {
    fn mark(&self) -> Mark {
        match self {
            Self::Queued => Mark::waiting("Queued"),
            Self::Retrying => Mark::soon("Retrying"),
            Self::Delivered => Mark::good("Delivered"),
            Self::Failed => Mark::bad("Failed"),
        }
    }
}

impl Marked for CommitState {
    fn mark(&self) -> Mark {
        match self {
            Self::Pending => Mark::waiting("Pending"),
            Self::Success => Mark::good("Success"),
            Self::Failure => Mark::bad("Failure"),
        }
    }
}
