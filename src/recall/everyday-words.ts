// A small store cannot tell a rare word from one that every conversation with a coding agent uses, so these lists do.
// One form of a word stands for all that share its stem.

/** Words of asking, answering and steering, whatever the work is. */
export const CONSTANT_WORDS = `
add agree ahead answer ask back bad begin best better big bit bug call care change check code come continue cool correct
create current day different done easy end error exactly example explain fail far feel file find fine finish first fix
follow forget get give go good great guess happen hard help idea implement issue keep kind know last later leave let
like line little long look lot love make matter mean mind minute moment morning move need never new next nice night
old part people perfect place plan point possible pretty problem proceed put question ready real reason remove
right run say second see seem sense set show simple small sound start step stop stuff suggest sure take talk tell test
thing think three time today tomorrow try turn two understand update use user wait want way well wonder work write
wrong yesterday yup nah lgtm haha lol ty np alright
`;

/** Common English, and the words of programming in general. */
export const COMMON_WORDS = `
able accept access account action actual address agent allow amazing amount analyze api app appear application apply
appreciate approach approve area assume attempt automatic available avoid away awesome base basic become behavior
behaviour behind believe block body bottom box branch break brief brilliant bring build button bye carry case catch cause
certain chance changelog cheers choice choose class clean clear click client close command comment commit common compare complete
complex component concern condition config confirm confuse consider consistent contain content context copy count couple
course cover custom cut data date deal debug decide default define delete depend describe description design detail
develop difference direct directory discuss display doc document double draft drop early edit effect element else empty
enable ensure enter entire entry event excellent except exist expect extra face fact fair false fast feature feedback field
figure fill final five flag flow focus folder form format forward four free fresh friend front full fun function future
general generate glad goal goodbye group half hand handle happy head hear high hit hold home hope hour huge id ignore
image important improve include info information initial input inside install instruction interest investigate item job
key large late latest lead learn least left less level life likely limit link lint list live load local log logic lose low
lunch main manage manual mark match meet mention merge message method minor miss mistake mode model modify module month multiple
name near necessary nevermind nope normal note notice number object obvious open option order original output outside
page pass past path pause person pick piece play pr prefer present previous print process produce project proper provide
pull push quick raise reach read receive recent recommend refactor refer reference relate relevant remain remember
rename repeat replace repo report request require resolve response rest result resume retry return revert review rewrite
rule safe save screen script search section select send separate server service session several share short side similar
single size skip slow solution solve soon sort source special specific split stand state status stay store string
structure success summarize summary support suppose switch system task team text thought throw tidy tiny tool top total
touch track true type undo usual valid value variable various verify version view walk warning watch week weekend weird
welcome whole wish word world worry worth wow wrap year
`;

/** Grammar and manners in other languages. Stop words are English alone, since these are names in some code. */
export const FOREIGN_WORDS = `
al au aber auch auf aux avec bitte ce che com como con dan danke das de del dem den der des di die du ein eine el en es est esta
et fur gracias grazie ich il ist je la las le les los merci mit nao ne nicht obrigado oui par para pas por pour que qui se si
sie sind su sur uma un una und une von wie wir zu это как не на что по для из да нет мы спасибо пожалуиста
`;
