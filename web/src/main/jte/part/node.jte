@import dev.stoker.web.Show
@import java.util.Map
@param Map<String, Object> node
!{var children = Show.tables(node.get("children"));}
<li>
  <code>${String.valueOf(node.get("label"))}</code>
  @for(var note : Show.texts(node.get("notes")))
    <span class="note ${note.startsWith("provided") ? "provided" : ""}">@template.part.text(note.equals("(*)") ? "shown above" : note)</span>
  @endfor
  @if(!children.isEmpty())<ul>@for(var child : children)@template.part.node(child)@endfor</ul>@endif
</li>
