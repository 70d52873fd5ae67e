package dev.stoker.compiler;

import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.Parameterizable;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.TypeParameterElement;
import javax.lang.model.element.VariableElement;

/** All of a class that the compilation of another can depend on: everything but bodies and private members. */
final class Signatures {
    private Signatures() {}

    static void describe(Element element, StringBuilder text) {
        // A private class can show through a public signature or supertype.
        if (element.getModifiers().contains(Modifier.PRIVATE) && !(element instanceof TypeElement)) {
            return;
        }
        append(text, element.getKind(), element.getModifiers(), element.getAnnotationMirrors());
        append(text, element.getSimpleName(), element.asType());
        if (element instanceof Parameterizable generic) {
            for (TypeParameterElement parameter : generic.getTypeParameters()) {
                append(text, parameter, parameter.getBounds());
            }
        }
        if (element instanceof VariableElement field) {
            append(text, String.valueOf(field.getConstantValue()), field.getConstantValue() == null);
        } else if (element instanceof ExecutableElement method) {
            append(text, method.getThrownTypes(), method.isVarArgs(), String.valueOf(method.getDefaultValue()));
        } else if (element instanceof TypeElement type) {
            append(text, type.getSuperclass(), type.getInterfaces(), type.getPermittedSubclasses());
            text.append('{');
            type.getEnclosedElements().forEach(member -> describe(member, text));
            text.append('}');
        }
    }

    private static void append(StringBuilder text, Object... parts) {
        for (Object part : parts) {
            text.append(part).append('|');
        }
    }
}
