//! The words in which models write v1's stages and their status.

use crate::documents::markdown;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, strum::Display, strum::EnumIter)]
#[strum(serialize_all = "kebab-case")]
pub enum Stage {
    WorkspaceDetection,
    ReverseEngineering,
    RequirementsAnalysis,
    UserStories,
    WorkflowPlanning,
    ApplicationDesign,
    UnitsGeneration,
    FunctionalDesign,
    NfrRequirements,
    NfrDesign,
    InfrastructureDesign,
    CodeGeneration,
    BuildAndTest,
    Operations,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub enum Phase {
    Inception,
    Construction,
    Operations,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Pending,
    Begun,
    Done,
    Skipped,
}

/// Each meaning with its spellings, which are in lower case and parted by `|`.
pub type Vocabulary<T> = &'static [(T, &'static str)];

#[rustfmt::skip]
pub const STAGES: Vocabulary<Stage> = &[
    (Stage::WorkspaceDetection, "workspace detection|ワークスペース検出|工作空间检测|工作区检测|워크스페이스 감지|작업 공간 감지"),
    (Stage::ReverseEngineering, "reverse engineering|リバースエンジニアリング|逆向工程|역공학|리버스 엔지니어링|engenharia reversa|ingeniería inversa"),
    (Stage::RequirementsAnalysis, "requirements analysis|requirement analysis|要件分析|要求分析|要件定義|需求分析|요구사항 분석|análise de requisitos|análisis de requisitos"),
    (Stage::UserStories, "user stories|user story|ユーザーストーリー|用户故事|사용자 스토리|유저 스토리|histórias de usuário|historias de usuario"),
    (Stage::WorkflowPlanning, "workflow planning|ワークフロー計画|工作流规划|워크플로우 계획|워크플로 계획"),
    (Stage::ApplicationDesign, "application design|アプリケーション設計|应用设计|애플리케이션 설계"),
    (Stage::UnitsGeneration, "units generation|unit generation|units planning|ユニット生成|单元生成|유닛 생성|단위 생성"),
    (Stage::FunctionalDesign, "functional design|機能設計|功能设计|기능 설계|design funcional|diseño funcional"),
    (Stage::NfrRequirements, "nfr requirements|nfr要件|非機能要件|nfr需求|非功能需求|非功能性需求|nfr 요구사항|비기능 요구사항"),
    (Stage::NfrDesign, "nfr design|nfr設計|非機能設計|nfr设计|非功能设计|非功能性设计|nfr 설계|비기능 설계"),
    (Stage::InfrastructureDesign, "infrastructure design|infra design|インフラ設計|インフラストラクチャ設計|基础设施设计|인프라 설계"),
    (Stage::CodeGeneration, "code generation|code planning|code gen|コード生成|代码生成|코드 생성|geração de código|generación de código"),
    (Stage::BuildAndTest, "build and test|build & test|build&test|ビルドとテスト|ビルド&テスト|ビルド・テスト|构建与测试|构建和测试|빌드 및 테스트"),
];

/// Names that mean a stage only where they stand alone, as in a table of artifacts.
pub const LONE_NAMES: Vocabulary<Stage> = &[
    (Stage::RequirementsAnalysis, "requirements"),
    (Stage::WorkflowPlanning, "execution plan"),
    (Stage::UnitsGeneration, "unit breakdown|units of work"),
];

pub const PHASES: Vocabulary<Phase> = &[
    (Phase::Inception, "inception|インセプション|启动阶段|착수"),
    (Phase::Construction, "construction|コンストラクション|構築フェーズ|构建阶段|구축"),
    (Phase::Operations, "operation|運用|运维|운영"),
];

#[rustfmt::skip]
pub const STATUSES: Vocabulary<Status> = &[
    (Status::Skipped, "skip|n/a|not applicable|not needed|omit|⏭|スキップ|対象外|不要|省略|跳过|건너|스킵|생략|pulad"),
    (Status::Begun, "in progress|🔄|🚧|進行中|実施中|作業中|进行中|진행 중|진행중|em andamento|en curso|en progreso|en cours"),
    (Status::Pending, "pending|not started|not complete|not done|incomplete|execute|placeholder|⏳|未着手|未完|未开始|미완|대기|pendente|pendiente"),
    (Status::Done, "complet|done|approved|finished|✅|✓|完了|承認済|完成|완료|conclu|terminé"),
];

/// `text` in lower case, with hyphens as spaces, so that a slug reads as a name.
pub fn folded(text: &str) -> String {
    markdown::plain(text).to_lowercase().replace(['-', '_'], " ")
}

/// The first meaning that folded `text` spells, with the text before and after it.
pub fn find<T: Copy>(vocabulary: Vocabulary<T>, text: &str) -> Option<(&str, T, &str)> {
    let is_ascii = text.is_ascii();
    let spellings = vocabulary.iter().flat_map(|&(meaning, all)| all.split('|').map(move |one| (meaning, one)));
    let possible = spellings.filter(|(_, spelling)| (!is_ascii || spelling.is_ascii()) && text.contains(spelling));
    let found = possible.filter_map(|(meaning, spelling)| Some((text.find(spelling)?, meaning, spelling.len())));
    let (start, meaning, length) = found.min_by_key(|&(start, _, length)| (start, std::cmp::Reverse(length)))?;
    Some((&text[..start], meaning, &text[start + length..]))
}

/// The status that folded `text` opens with, before or within a remark in brackets.
pub fn opening_status(text: &str) -> Option<Status> {
    let (before, status, _) = find(STATUSES, text)?;
    let before = before.rsplit(')').next().unwrap_or_default();
    let is_word = |word: &&str| word.contains(char::is_alphabetic) && !word.contains(|c: char| c.is_ascii_digit());
    (before.split_whitespace().filter(is_word).count() <= 1 && before.chars().count() < 24).then_some(status)
}

impl Stage {
    pub fn phase(self) -> Phase {
        match self {
            Self::Operations => Phase::Operations,
            stage if stage < Self::FunctionalDesign => Phase::Inception,
            _ => Phase::Construction,
        }
    }
}
