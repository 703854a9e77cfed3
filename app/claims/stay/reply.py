"""What coding a stay returns."""

import datetime
from typing import Annotated, get_args

from pydantic import BaseModel, Field

from notecoder.claims.stay.stay import DocumentType
from notecoder.coding.reply import CodedNote
from notecoder.replies import open_list


class ReadDocument(BaseModel):
    type: Annotated[str, open_list(get_args(DocumentType))]
    date: datetime.date | None
    text: str = Field(description="The text read out of the document, which offsets refer to.")
    used: bool = Field(description="False if it was left out. A warning says why.")


class CodedStay(CodedNote):
    admitted: datetime.date | None
    documents: list[ReadDocument] = Field(description="In the order in which they were sent.")
