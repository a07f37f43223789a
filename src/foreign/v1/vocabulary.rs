//! The words in which models write v1's stages and their status.

use crate::model::documents::markdown;

/// These are the stages of AI-DLC v1, in the order in which they run.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, strum::Display, strum::EnumIter)]
#[strum(serialize_all = "kebab-case")]
pub enum V1Stage {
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
pub enum V1Phase {
    Inception,
    Construction,
    Operations,
}

/// This is how far a state file says that a stage has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum StatedStatus {
    Pending,
    Begun,
    Done,
    Skipped,
}

/// A vocabulary pairs each meaning with its spellings, which are in lower case.
pub type Vocabulary<T> = &'static [(T, &'static [&'static str])];

/// A mention is a spelling that was found in some text.
#[derive(Clone, Copy)]
pub struct Mention<'a, T> {
    pub before: &'a str,
    pub meaning: T,
    pub after: &'a str,
}

#[rustfmt::skip]
pub const STAGES: Vocabulary<V1Stage> = &[
    (V1Stage::WorkspaceDetection, &["workspace detection", "ワークスペース検出", "工作空间检测", "工作区检测", "워크스페이스 감지", "작업 공간 감지"]),
    (V1Stage::ReverseEngineering, &["reverse engineering", "リバースエンジニアリング", "逆向工程", "역공학", "리버스 엔지니어링", "engenharia reversa", "ingeniería inversa"]),
    (V1Stage::RequirementsAnalysis, &["requirements analysis", "requirement analysis", "要件分析", "要求分析", "要件定義", "需求分析", "요구사항 분석", "análise de requisitos", "análisis de requisitos"]),
    (V1Stage::UserStories, &["user stories", "user story", "ユーザーストーリー", "用户故事", "사용자 스토리", "유저 스토리", "histórias de usuário", "historias de usuario"]),
    (V1Stage::WorkflowPlanning, &["workflow planning", "ワークフロー計画", "工作流规划", "워크플로우 계획", "워크플로 계획"]),
    (V1Stage::ApplicationDesign, &["application design", "アプリケーション設計", "应用设计", "애플리케이션 설계"]),
    (V1Stage::UnitsGeneration, &["units generation", "unit generation", "units planning", "ユニット生成", "单元生成", "유닛 생성", "단위 생성"]),
    (V1Stage::FunctionalDesign, &["functional design", "機能設計", "功能设计", "기능 설계", "design funcional", "diseño funcional"]),
    (V1Stage::NfrRequirements, &["nfr requirements", "nfr要件", "非機能要件", "nfr需求", "非功能需求", "非功能性需求", "nfr 요구사항", "비기능 요구사항"]),
    (V1Stage::NfrDesign, &["nfr design", "nfr設計", "非機能設計", "nfr设计", "非功能设计", "非功能性设计", "nfr 설계", "비기능 설계"]),
    (V1Stage::InfrastructureDesign, &["infrastructure design", "infra design", "インフラ設計", "インフラストラクチャ設計", "基础设施设计", "인프라 설계"]),
    (V1Stage::CodeGeneration, &["code generation", "code planning", "code gen", "コード生成", "代码生成", "코드 생성", "geração de código", "generación de código"]),
    (V1Stage::BuildAndTest, &["build and test", "build & test", "build&test", "ビルドとテスト", "ビルド&テスト", "ビルド・テスト", "构建与测试", "构建和测试", "빌드 및 테스트"]),
];

/// These names mean a stage only where they stand alone, as in a table of artifacts.
pub const LONE_NAMES: Vocabulary<V1Stage> = &[
    (V1Stage::RequirementsAnalysis, &["requirements"]),
    (V1Stage::WorkflowPlanning, &["execution plan"]),
    (V1Stage::UnitsGeneration, &["unit breakdown", "units of work"]),
];

pub const PHASES: Vocabulary<V1Phase> = &[
    (V1Phase::Inception, &["inception", "インセプション", "启动阶段", "착수"]),
    (V1Phase::Construction, &["construction", "コンストラクション", "構築フェーズ", "构建阶段", "구축"]),
    (V1Phase::Operations, &["operation", "運用", "运维", "운영"]),
];

#[rustfmt::skip]
pub const STATUSES: Vocabulary<StatedStatus> = &[
    (StatedStatus::Skipped, &["skip", "n/a", "not applicable", "not needed", "omit", "⏭", "スキップ", "対象外", "不要", "省略", "跳过", "건너", "스킵", "생략", "pulad"]),
    (StatedStatus::Begun, &["in progress", "🔄", "🚧", "進行中", "実施中", "作業中", "进行中", "진행 중", "진행중", "em andamento", "en curso", "en progreso", "en cours"]),
    (StatedStatus::Pending, &["pending", "not started", "not complete", "not done", "incomplete", "execute", "placeholder", "⏳", "未着手", "未完", "未开始", "미완", "대기", "pendente", "pendiente"]),
    (StatedStatus::Done, &["complet", "done", "approved", "finished", "✅", "✓", "完了", "承認済", "完成", "완료", "conclu", "terminé"]),
];

/// Returns `text` in lower case, with hyphens as spaces, so that a slug reads as a name.
pub fn folded(text: &str) -> String {
    markdown::plain(text).to_lowercase().replace(['-', '_'], " ")
}

/// Finds the first mention in [`folded`] text. Of two spellings that start at one place, the longer is meant.
pub fn first_mention<T: Copy>(vocabulary: Vocabulary<T>, text: &str) -> Option<Mention<'_, T>> {
    let is_ascii = text.is_ascii();
    let mut first: Option<Mention<T>> = None;
    for &(meaning, spellings) in vocabulary {
        for &spelling in spellings {
            // Nearly every spelling is absent, which these two tests show faster than a search for its place.
            if (is_ascii && !spelling.is_ascii()) || !text.contains(spelling) {
                continue;
            }
            let Some((before, after)) = text.split_once(spelling) else { continue };
            let is_better = first.is_none_or(|first| {
                let is_longer = before.len() == first.before.len() && after.len() < first.after.len();
                before.len() < first.before.len() || is_longer
            });
            if is_better {
                first = Some(Mention { before, meaning, after });
            }
        }
    }
    first
}

/// Returns the status that [`folded`] text opens with. A remark in brackets and one other word may come first.
pub fn opening_status(text: &str) -> Option<StatedStatus> {
    const LONGEST_LEAD_IN: usize = 23;
    let status = first_mention(STATUSES, text)?;
    let lead_in = status.before.rsplit(')').next().unwrap_or_default();
    let is_word = |word: &&str| word.contains(char::is_alphabetic) && !word.contains(|c: char| c.is_ascii_digit());
    if lead_in.split_whitespace().filter(is_word).count() > 1 || lead_in.chars().count() > LONGEST_LEAD_IN {
        return None;
    }
    Some(status.meaning)
}

impl V1Stage {
    pub fn phase(self) -> V1Phase {
        match self {
            Self::Operations => V1Phase::Operations,
            stage if stage < Self::FunctionalDesign => V1Phase::Inception,
            _ => V1Phase::Construction,
        }
    }
}
