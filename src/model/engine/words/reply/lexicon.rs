//! The phrases of which an agreeing reply is made, in English and Japanese.
//!
//! They are written as plain text: in lower case, with no apostrophes. Any of them may follow any other, so a word
//! belongs here only if no mixture with the rest could ask or object. That keeps out "is", "it" and "to", those
//! that can be an order ("please correct", "please confirm"), and those that can politely decline, such as 結構です.

use std::sync::LazyLock;

use itertools::{Itertools, iproduct};

use super::Role;

/// These are about the work, whatever was said before them.
const APPROVALS: &str = "
    approve, approved, i approve, we approve, approving, approve it, approve this, i approve it, i approve this,
    its approved, this is approved, consider it approved, you have my approval, approval granted, happy to approve,
    approve plan, continue to next stage, continue to the next stage, lgtm, ship it, looks good, looks good to me,
    it looks good, this looks good, that looks good, all looks good, it all looks good, everything looks good,
    this looks good to me, that looks good to me, it looks good to me, i approve of this, signed off, i sign off,
    approved by me,
    承認, 承認済み, しょうにん";

/// These say yes to whatever was asked last.
const ASSENTS: &str = "
    yes, y, yeah, yea, yep, yup, aye, ok, okay, k, okey dokey, alright, all right, sure, sure thing, of course,
    absolutely, definitely, certainly, affirmative, agreed, agree, i agree, accept, accepted, i accept,
    confirmed, i confirm, go, go ahead, go for it, do it, do that, please do, lets do it, lets do this, lets do that,
    lets go, lets go ahead, lets go with that, lets go with it, go with that, go ahead with it, go ahead with that,
    you can go ahead, you may go ahead, proceed, lets proceed, you can proceed, you may proceed,
    feel free to proceed, sounds good, sounds good to me, that sounds good, sounds great, sounds fine, sgtm,
    works for me, that works, that works for me, this works for me, fine by me, fine with me, ok by me, ok with me,
    okay by me, okay with me, thats fine by me, thats fine with me, no objection, no objections,
    no objections from me, green light, thumbs up, ok then, okay then, alright then, go ahead then, 👍, 👌, ✅, ✔,
    🆗, yes sir, sure why not, go right ahead, by all means, make it so, lets go for it, i am ok with that,
    im ok with that, im fine with that,
    はい, はーい, ええ, うん, オーケー, オッケー, おっけー, おけ, おk, 了解, りょうかい, 了承, 承知, 賛成, 同意,
    もちろん, わかりました, 分かりました, わかった, 分かった, どうぞ, お願い, おねがい, よろしくお願い, 宜しくお願い,
    進めて, すすめて, 進めてください, 進めて下さい, すすめてください, 進めましょう, お進めください, 進めてほしい,
    進めていい, 進めて良い, 進めてよい, 進めてもらって, 進めていただいて, やってください, そうしてください, そうして,
    いきましょう, 行きましょう, いこう, 行こう, それでいい, それで良い, 異議なし, 異議ありません, 異論なし,
    異論ありません, 異論はありません, 構いません, かまいません, ゴー, 進めよう, やって, やりましょう, いってください,
    行ってください";

/// These are content with how things stand, or urge them on.
const MOVING_ON: &str = "
    continue, lets continue, you can continue, you may continue, feel free to continue, carry on, go on, keep going,
    move on, lets move on, you can move on, moving on, move forward, lets move forward, move ahead, onward, onwards,
    next, next stage, next step, on to the next, on to the next stage, on to the next step, onto the next stage,
    move on to the next stage, move on to the next step, move to the next stage, move to the next step,
    go to the next stage, go to the next step, proceed to the next stage, proceed to the next step,
    proceed to next stage, continue to the next step, good, fine, perfect, all good here, good to go,
    were good to go, youre good to go, good for me, good with me, im happy with it, im happy with this,
    im happy with that, happy with it, happy with this, happy with that, no problem, no problems, no issues,
    no concerns, im fine with this, im fine with it, im ok with this, im good with this, im good with that,
    youre good, nothing to add, no comments, no further comments, no notes,
    no complaints, lets keep going, go ahead and build it, go ahead and implement it,
    次へ, 次に, つぎへ, 次の段階へ, 次のステージへ, 次のステージに, 次のステップへ, 次のステップに, 次の工程へ,
    次の工程に, 進んで, 進んでください, 進んで下さい, 進みましょう, 続けて, つづけて, 続けてください, 続けて下さい,
    続けましょう, 続行, 続きをお願い, 大丈夫, だいじょうぶ, 問題ない, 問題無い, 問題なし, 問題無し, 問題ありません,
    問題はありません, 問題ございません, 問題なさそう, いいね, いいよ, いいですね, いいですよ, 良いですね, 良いですよ,
    良いです, よいです, いいと思います, 良いと思います, よいと思います, いいと思う, 良いと思う, 良さそう, よさそう,
    いい感じ, これでいい, これで良い, これでよい, 完璧, ばっちり, バッチリ, 次お願い, 次をお願い, 次いこう, 次行こう,
    次行きましょう, 先に進んで, 先へ進んで, 先に進んでください, 先へ進んでください, 先に進めて, 先に進めてください,
    進もう, 大丈夫そう, 問題はない, 良いでしょう, いいでしょう, よろしいです";

/// These make up sentences such as "that all looks fine to me", which are content with how things stand too.
const SUBJECTS: &str = ", it, this, that, all, everything, it all, this all, that all";
const SEEMING: &str = "looks, sounds, seems";
const BEING: &str = "its, thats, it is, this is, that is, all, all is, everything is, its all, thats all";
const PRAISE: &str = "good, great, fine, ok, okay, alright, right, correct, perfect, solid, reasonable";
const TO_ME: &str = ", to me, for me, by me, with me";

/// These may stand beside a yes, and are none by themselves.
const COURTESIES: &str = "
    please, pls, plz, thanks, thank you, thx, ty, cheers, many thanks, thanks a lot, thanks so much, thanks again,
    thank you so much, thank you very much, thanks for this, thanks for that, much appreciated, appreciate it, great,
    nice, cool, awesome, excellent, brilliant, lovely, wonderful, fantastic, very nice, good job, good work,
    nice job, nice work, nice one, great job, great work, good stuff, well done, got it, understood, makes sense,
    that makes sense, reviewed, i reviewed it, ive reviewed it, i read it, ive read it, from me, from my side,
    recommended, 🙏, 🎉, 🚀, 🙂, 😊, 😀, 🙌, 👏, 🙇, exactly, super, sweet, neat, thanks very much,
    thank you for this,
    ありがとう, ありがとうございます, ありがとうございました, 有難うございます, どうも, お疲れ様, お疲れさま,
    おつかれさま, お疲れ様でした, よろしく, 宜しく, 確認しました, 確認済み, 確認いたしました, 内容を確認しました,
    内容確認しました, 読みました, 見ました, 拝見しました, いいです, 素晴らしい, すばらしい, 助かります, 推奨,
    おすすめ, よし, 特にない, 特になし, 特にありません";

const LINKS: &str = "
    and, so, then,
    では, それでは, じゃあ, じゃ, これで, それで, この内容で, その内容で, この方針で, この計画で, その方針で, こちらで, そちらで, このまま,
    そのまま, 引き続き, 特に";

const ENDINGS: &str = "
    です, ですね, ですよ, でーす, っす, だ, だよ, だね, よ, ね, で, でお願いします, でお願いいたします,
    でお願い致します, します, しました, しますね, いたします, いたしました, 致します, 致しました, する, して,
    してください, して下さい, しましょう, ので, なので, ですので, しますので, だと思います, と思います,
    をお願いします";

pub(super) static PHRASES: LazyLock<Vec<(String, Role)>> = LazyLock::new(|| {
    let lists = [
        (APPROVALS, Role::Approval),
        (ASSENTS, Role::Assent),
        (MOVING_ON, Role::MovingOn),
        (COURTESIES, Role::Courtesy),
        (LINKS, Role::Link),
    ];
    let listed = lists.into_iter().flat_map(|(list, role)| entries(list).map(move |phrase| (phrase.to_owned(), role)));
    // A sentence that a list has too keeps its role there.
    listed
        .chain(contented_sentences().map(|sentence| (sentence, Role::MovingOn)))
        .unique_by(|(phrase, _)| phrase.clone())
        .collect()
});

fn contented_sentences() -> impl Iterator<Item = String> {
    let seeming = iproduct!(entries(SUBJECTS), entries(SEEMING)).map(|(subject, verb)| format!("{subject} {verb}"));
    let openings = seeming.chain(entries(BEING).map(str::to_owned));
    iproduct!(openings, entries(PRAISE), entries(TO_ME))
        .map(|(opening, praise, to_me)| format!("{opening} {praise} {to_me}").trim().to_owned())
}

/// What Japanese adds to a word without changing what it says.
pub(super) fn endings() -> impl Iterator<Item = &'static str> {
    entries(ENDINGS)
}

fn entries(list: &'static str) -> impl Iterator<Item = &'static str> + Clone {
    list.split(',').map(str::trim)
}
