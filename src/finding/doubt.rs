//! Why a fact may not be what it seems. A doubt caps a finding at a warning and is named in it. It never removes one.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
pub enum Doubt {
    #[error("its key suggests a helper, not a server")]
    HelperKey,
    #[error("its command may start no server")]
    ClientCommand,
    #[error("its own command may start it another way")]
    OwnCommand,
    #[error("its volume may not hold the data")]
    VolumeElsewhere,
    #[error("another volume may hold the data")]
    SecondVolume,
    #[error("a variable that is not seen may move the data")]
    HiddenVariable,
    #[error("this is a variable's default, and a Secret or a ConfigMap that is not in the repository may replace it")]
    UnseenVariables,
    #[error("it has no volume, but another service may keep its data")]
    ExternalData,
    #[error("the values give it no volume, so it may be a cache")]
    Cache,
    #[error("its upgrader's tag names no version, so it may upgrade the data")]
    UpgraderTag,
    #[error("a template names an upgrader, which may upgrade the data")]
    UpgraderInTemplate,
    #[error("a script beside it may upgrade the data")]
    UpgraderInScript,
    #[error("the values name an upgrader, and have too many servers to tell whose it is")]
    UpgraderAmongMany,
    #[error("it has an upgrader, but that mounts no volume")]
    UpgraderWithoutVolume,
    #[error("an upgrader stands elsewhere in the values, and may upgrade this data")]
    UpgraderElsewhere,
    #[error("values that cannot be seen here may pin the image")]
    HiddenValues,
    #[error("only a comment says what that version is of")]
    OnlyComment,
    #[error("a later version may run")]
    LaterMayRun,
    #[error("the old value was only a minimum, so a newer version may run")]
    OldMinimum,
    #[error("the old tag floats, so another series may run")]
    OldTagFloats,
    #[error("the old tag was a number, which may have lost a zero")]
    OldTagWasNumber,
    #[error("the old version cannot be read, and may have been no better")]
    OldUnreadable,
    #[error("its old version is not known")]
    OldUnknown,
    #[error("this is the version that runs")]
    AlreadyRuns,
    #[error("it is not healthy, so it may go back")]
    Unhealthy,
    #[error("no pod has been updated, so it may go back")]
    NotRolledOut,
    #[error("the two may be in different clusters")]
    OtherCluster,
    #[error("another installation of it may be the one that counts")]
    OtherInstallation,
    #[error("its environment has another name now, and may be a new cluster")]
    NewEnvironment,
    #[error("a patch or a plugin that could not be applied may change it")]
    NotApplied,
    #[error("it rests on a part of a template that could not be worked out")]
    Template,
    #[error("only one side of the change names this cluster, which may be new or gone")]
    NewTarget,
    #[error("these are the chart's defaults, and every file of values beside it may replace them")]
    DefaultsAlone,
    #[error("the chart's templates hold no claim, so it may keep no data")]
    NoClaim,
    #[error("it rests on a part of the Terraform code that could not be worked out")]
    Terraform,
    #[error("the plan starts from another version, and says what runs")]
    Planned,
    #[error("the plan changes it in place")]
    PlannedInPlace,
    #[error("prevent_destroy makes the plan fail instead")]
    Protected,
    #[error("ignore_changes has kept its version from being applied, so another may run")]
    Ignored,
    #[error("its data is in an anonymous volume, which up keeps and down leaves behind")]
    AnonymousVolume,
    #[error("a file that it takes in could not be read")]
    MissingFile,
}

impl Doubt {
    /// The first of these that holds.
    pub fn first_of(doubts: impl IntoIterator<Item = (bool, Self)>) -> Option<Self> {
        doubts.into_iter().find_map(|(holds, doubt)| holds.then_some(doubt))
    }
}
