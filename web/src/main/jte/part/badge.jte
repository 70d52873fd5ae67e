@import dev.stoker.web.Show
@param String word
<span class="badge ${Show.tone(word)}">${word}</span>
