"""The settings that shape a network. docs/configuration.md describes each."""

from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, NonNegativeFloat, PositiveFloat, PositiveInt, model_validator

Share = Annotated[float, Field(ge=0, lt=1)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True)


class CharsConfig(Section):
    enabled: bool = False
    size: PositiveInt = 50
    vectors: str = ""
    dropout: Share = 0.02


class BertConfig(Section):
    enabled: bool = False
    name: str = "google-bert/bert-base-chinese"
    layers: PositiveInt | None = None


class PinyinConfig(Section):
    enabled: bool = False
    size: PositiveInt = 50


class GlyphConfig(Section):
    enabled: bool = False
    kind: Literal["glynn", "tianzige", "radical"] = "glynn"
    size: PositiveInt = 64
    font: str = ""


class LexiconConfig(Section):
    file: str = ""
    shipped: bool = False
    entities: bool = True
    vectors: str = ""
    size: PositiveInt = 50
    weighted: bool = True
    min_length: PositiveInt = 1
    min_count: PositiveInt = 2
    common_words: Annotated[int, Field(ge=0)] = 50_000
    dropout: Share = 0.2


class SoftLexiconConfig(Section):
    enabled: bool = False


class AdapterConfig(Section):
    enabled: bool = False
    layer: PositiveInt = 1


class EncoderConfig(Section):
    kind: Literal["bilstm", "cnn", "dilated", "transformer", "wc-lstm", "lr-cnn", "flat", "mect", "none"] = "bilstm"
    size: PositiveInt = 300
    layers: PositiveInt = 1
    heads: PositiveInt = 8
    dropout: Share = 0.5

    @property
    def reads_words(self) -> bool:
        return self.kind in ("wc-lstm", "lr-cnn", "flat", "mect")

    @property
    def attends(self) -> bool:
        return self.kind in ("transformer", "flat", "mect")

    @model_validator(mode="after")
    def _parts_fit(self) -> Self:
        if self.attends and self.size % self.heads:
            raise ValueError("encoder.size must be a multiple of encoder.heads")
        if self.kind in ("wc-lstm", "flat", "mect") and self.layers > 1:
            raise ValueError(f"the {self.kind} encoder has one layer. Set encoder.layers=1")
        return self


class AttentionConfig(Section):
    enabled: bool = False
    size: PositiveInt = 600
    heads: PositiveInt = 10


class ContrastiveConfig(Section):
    kind: Literal["none", "entity", "sentence"] = "none"
    weight: NonNegativeFloat = 0.1
    temperature: PositiveFloat | None = None


class NetworkConfig(Section):
    chars: CharsConfig = CharsConfig()
    bert: BertConfig = BertConfig()
    pinyin: PinyinConfig = PinyinConfig()
    glyph: GlyphConfig = GlyphConfig()
    lexicon: LexiconConfig = LexiconConfig()
    softlexicon: SoftLexiconConfig = SoftLexiconConfig()
    adapter: AdapterConfig = AdapterConfig()
    encoder: EncoderConfig = EncoderConfig()
    attention: AttentionConfig = AttentionConfig()
    contrastive: ContrastiveConfig = ContrastiveConfig()

    @property
    def uses_lexicon(self) -> bool:
        return self.softlexicon.enabled or self.adapter.enabled or self.encoder.reads_words

    @model_validator(mode="after")
    def _parts_fit(self) -> Self:
        if not any(part.enabled for part in (self.chars, self.bert, self.pinyin, self.glyph, self.softlexicon)):
            raise ValueError("every input is off. Enable chars, bert, pinyin, glyph or softlexicon")
        if self.encoder.kind == "mect" and not (self.glyph.enabled and (self.chars.enabled or self.bert.enabled)):
            raise ValueError("the mect encoder has two streams. Enable glyph, and chars or bert")
        if self.adapter.enabled and not self.bert.enabled:
            raise ValueError("the adapter sits inside BERT. Set bert.enabled=true or adapter.enabled=false")
        if self.attention.enabled and self.attention.size % self.attention.heads:
            raise ValueError("attention.size must be a multiple of attention.heads")
        return self
