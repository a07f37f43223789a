//! What GitHub or GitLab says about a pull request: who opened it, who pushed and who reviewed.

mod github;
mod gitlab;
mod http;
mod pushes;
mod reviews;

use chrono::{DateTime, Utc};

use self::http::Api;
use self::pushes::Push;
pub use self::reviews::{ReviewApproval, Reviews, Tally};
use crate::error::Result;
use crate::model::names::Branch;

/// A service that hosts repositories, and whose reviews can serve as proof.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display)]
pub enum Forge {
    #[strum(to_string = "GitHub")]
    Github,
    #[strum(to_string = "GitLab")]
    Gitlab,
}

/// A pull request's place on its forge, as the CI runner states it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Address {
    pub forge: Forge,
    /// This is the URL at the root of the REST API.
    pub api: String,
    /// This is `owner/name` on GitHub, and the project's id on GitLab.
    pub project: String,
    pub number: u64,
}

/// Someone who can log in to the forge.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Account {
    pub login: String,
    pub is_bot: bool,
}

impl Account {
    /// Neither forge tells logins apart by letter case.
    pub fn is(&self, login: &str) -> bool {
        self.login.eq_ignore_ascii_case(login)
    }
}

/// A pull request as the forge reports it now, which may be newer than what the CI job was started for.
#[derive(Debug, Clone)]
pub struct Pull {
    /// There is no author once the account is deleted.
    pub author: Option<Account>,
    pub head: String,
    pub target: Branch,
    /// The branch is left out if it is in a fork, whose pushes the project's log doesn't show.
    branch: Option<String>,
    opened: DateTime<Utc>,
}

/// Asks either forge about one pull request.
pub struct ForgeClient {
    api: Api,
    address: Address,
}

impl ForgeClient {
    /// No request is sent until a question is asked.
    pub fn new(address: &Address, env: impl Fn(&str) -> Option<String>) -> Result<Self> {
        Ok(Self { api: Api::new(address, &env)?, address: address.clone() })
    }

    pub fn pull(&self) -> Result<Pull> {
        match self.address.forge {
            Forge::Github => github::pull(self),
            Forge::Gitlab => gitlab::pull(self),
        }
    }

    pub fn reviews(&self) -> Result<Reviews> {
        match self.address.forge {
            Forge::Github => github::reviews(self),
            Forge::Gitlab => gitlab::reviews(self),
        }
    }

    /// Whether the pull request's author made every push to its branch. Anyone can put any name
    /// in a commit, and anyone who can write can push to a bot's branch.
    pub fn only_the_author_pushed(&self, pull: &Pull) -> Result<bool> {
        let Some(author) = &pull.author else { return Ok(false) };
        let Some(branch) = &pull.branch else { return Ok(false) };
        let pushes: Vec<Push> = match self.address.forge {
            Forge::Github => github::pushes(self, branch)?,
            Forge::Gitlab => gitlab::pushes(self, branch, pull.opened)?,
        };
        Ok(pushes::all_by(author, &pull.head, &pushes))
    }
}
